import { ActionIcon, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconLogout, IconMoon, IconSun } from '@tabler/icons-react';
import { Suspense, useEffect, useRef, type PropsWithChildren } from 'react';
import { Link, NavLink, NavigationType, useLocation, useNavigationType } from 'react-router';
import { Loading } from '../components/states';
import { Status } from '../components/status';
import { useCommonText } from '../i18n/common';
import { useCanManage } from '../session/session';
import { endSession } from '../session/token';
import { Brand } from './brand';

interface NavItem {
  to: string;
  label: string;
  /** Current only at this very address. */
  end?: boolean;
}

/** The frame of every page. `context` says whose pages these are. */
export function Layout({ context, nav, children }: PropsWithChildren<{ context: string; nav: NavItem[] }>) {
  const t = useCommonText();
  const canManage = useCanManage();
  const main = useFocusOnNavigation();
  return (
    <>
      <a className="skip-link" href="#content">
        {t.skipToContent}
      </a>
      <header className="top">
        <div className="top-row page-width">
          <Link to={nav[0]!.to} title={t.home}>
            <Brand />
          </Link>
          <span className="top-context">{context}</span>
          {!canManage && <Status tone="neutral">{t.readOnly}</Status>}
          <ThemeSwitch />
          <ActionIcon
            size="lg"
            aria-label={t.signOut}
            title={t.signOut}
            onClick={() => endSession('signedOut')}
          >
            <IconLogout size={18} />
          </ActionIcon>
        </div>
        <nav className="tabs page-width" aria-label={t.navigation}>
          {nav.map(({ to, label, end }) => (
            <NavLink key={to} to={to} end={end}>
              {label}
            </NavLink>
          ))}
        </nav>
      </header>
      <main id="content" className="page page-width" tabIndex={-1} ref={main}>
        <Suspense fallback={<Loading />}>{children}</Suspense>
      </main>
    </>
  );
}

/** Does what loading a page would: starts the keyboard and the eye at the top, except on going back. */
function useFocusOnNavigation() {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const type = useNavigationType();
  const shown = useRef(pathname);
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    main.current?.focus({ preventScroll: true });
    if (type !== NavigationType.Pop) scrollTo(0, 0);
  }, [pathname, type]);
  return main;
}

function ThemeSwitch() {
  const t = useCommonText();
  // Without `keepTransitions`, Mantine adds a style element.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const isDark = useComputedColorScheme() === 'dark';
  return (
    <ActionIcon
      size="lg"
      ml="auto"
      aria-label={t.switchTheme}
      title={t.switchTheme}
      onClick={() => setColorScheme(isDark ? 'light' : 'dark')}
    >
      {isDark ? <IconSun size={18} /> : <IconMoon size={18} />}
    </ActionIcon>
  );
}
