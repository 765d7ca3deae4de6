import { Anchor, Group, Text, Title } from '@mantine/core';
import { IconChevronLeft } from '@tabler/icons-react';
import type { PropsWithChildren, ReactNode } from 'react';
import { Link } from 'react-router';
import { usePageTitle } from '../shell/brand';

interface PageHeaderProps {
  title: string;
  status?: ReactNode;
  description?: ReactNode;
  back?: { to: string; label: string };
  actions?: ReactNode;
}

export function PageHeader({ title, status, description, back, actions }: PageHeaderProps) {
  usePageTitle(title);
  return (
    <div>
      {back && (
        <Anchor component={Link} to={back.to} className="back-link" size="sm">
          <IconChevronLeft size={16} aria-hidden />
          <span className="clip">{back.label}</span>
        </Anchor>
      )}
      <div className="page-header">
        <div>
          <Group gap="4px 12px">
            <Title order={1}>{title}</Title>
            {status}
          </Group>
          {description && (
            <Text component="div" c="dimmed" size="sm" mt={4}>
              {description}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </div>
    </div>
  );
}

/** A card. With `flush`, its content reaches the edges, as a table's does. */
export function Panel(props: PropsWithChildren<{ title?: string; actions?: ReactNode; flush?: boolean }>) {
  return (
    <section className="panel" aria-label={props.title}>
      {props.title && (
        <div className="panel-header">
          <Title order={2}>{props.title}</Title>
          {props.actions}
        </div>
      )}
      <div className={props.flush ? undefined : 'panel-body'}>{props.children}</div>
    </section>
  );
}

export interface Fact {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
}

/** A row of headline figures. */
export function Figures({ items }: { items: Fact[] }) {
  return (
    <dl className="figures">
      {items.map(({ label, value, hint }) => (
        <div key={label} className="panel">
          <dt>{label}</dt>
          <dd className="figure">{value}</dd>
          {hint && <dd>{hint}</dd>}
        </div>
      ))}
    </dl>
  );
}

/** Labelled values. Those without a value are left out. */
export function Facts({ items }: { items: Fact[] }) {
  return (
    <dl className="facts">
      {items
        .filter(({ value }) => Boolean(value) || value === 0)
        .map(({ label, value }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
