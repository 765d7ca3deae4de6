import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useEffect, useLayoutEffect, useState } from 'react';
import { Navigate, Route, Routes } from 'react-router';
import { api } from '../api/client';
import { queryClient } from '../api/query-client';
import { ErrorState, Loading } from '../components/states';
import { browserLocale, LocaleContext, type Locale } from '../i18n/locale';
import { SessionContext } from '../session/session';
import { SignIn } from '../session/sign-in';
import { useToken } from '../session/token';
import { WorkspaceApp } from '../workspace/workspace-app';
import { CrashBoundary } from './crash-boundary';

const OperatorApp = lazy(() => import('../operator/operator-app'));

const SESSION_CHECK_MS = 30_000;

export function App() {
  const { token } = useToken();
  const session = useQuery({
    queryKey: ['session', token],
    queryFn: () => api('GET /me', {}),
    enabled: token !== null,
    refetchInterval: SESSION_CHECK_MS,
  });
  const locale = useLastLocale(session.data?.workspace?.locale);

  // Nothing that one session has read may show in the next.
  useLayoutEffect(
    () => () => queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'session' }),
    [token],
  );

  function content() {
    if (!token) return <SignIn />;
    if (!session.data) {
      return <main className="doorstep">{session.error ? <ErrorState query={session} /> : <Loading />}</main>;
    }
    return (
      <SessionContext value={session.data} key={token}>
        {session.data.isOperator ? (
          <Routes>
            <Route path="operator/*" element={<OperatorApp />} />
            <Route path="*" element={<Navigate to="/operator" replace />} />
          </Routes>
        ) : (
          <WorkspaceApp />
        )}
      </SessionContext>
    );
  }

  return (
    <LocaleContext value={locale}>
      <CrashBoundary>
        <Suspense>{content()}</Suspense>
      </CrashBoundary>
    </LocaleContext>
  );
}

/** A session's end is told in the language that the session had. */
function useLastLocale(current: Locale | undefined): Locale {
  const [last, setLast] = useState(browserLocale);
  if (current && current !== last) setLast(current);
  useEffect(() => void (document.documentElement.lang = last), [last]);
  return last;
}
