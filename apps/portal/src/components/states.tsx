import { Button, Skeleton, Stack, Text, VisuallyHidden } from '@mantine/core';
import { IconCloudOff, IconSearchOff, type Icon } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { PropsWithChildren, ReactNode } from 'react';
import { Link } from 'react-router';
import { ApiError } from '../api/client';
import { useCommonText } from '../i18n/common';
import { useErrorText } from '../i18n/errors';
import { Banner } from './status';

export function Loading() {
  return (
    <Stack role="status" aria-busy gap="sm" p="lg" w="100%">
      <VisuallyHidden>{useCommonText().loading}</VisuallyHidden>
      {['40%', '100%', '100%', '70%'].map((width, index) => (
        <Skeleton key={index} h={18} w={width} />
      ))}
    </Stack>
  );
}

export function EmptyState(props: PropsWithChildren<{ icon: Icon; title: string; text?: string }>) {
  return (
    <Stack align="center" ta="center" gap={6} px="md" py={44}>
      <span className="state-icon">
        <props.icon size={22} aria-hidden />
      </span>
      <Text fw={600} mt={6}>
        {props.title}
      </Text>
      <Text c="dimmed" size="sm" maw={440} mb={props.children ? 'sm' : 0}>
        {props.text}
      </Text>
      {props.children}
    </Stack>
  );
}

export function NotFound() {
  const t = useCommonText();
  return (
    <EmptyState icon={IconSearchOff} title={t.notFound} text={t.notFoundText}>
      <Button component={Link} to="/" variant="default">
        {t.home}
      </Button>
    </EmptyState>
  );
}

export const isNotFound = (error: Error | null) => error instanceof ApiError && error.status === 404;

export function ErrorState({ query }: { query: UseQueryResult }) {
  const t = useCommonText();
  const describe = useErrorText();
  if (isNotFound(query.error)) return <NotFound />;
  return (
    <div role="alert">
      <EmptyState icon={IconCloudOff} title={t.loadFailed} text={describe(query.error!)}>
        <Button variant="default" loading={query.isFetching} onClick={() => void query.refetch()}>
          {t.retry}
        </Button>
      </EmptyState>
    </div>
  );
}

/** A query's data, or its loading or error state. A poll that fails leaves the last data on show. */
export function Loaded<Data>(props: { query: UseQueryResult<Data>; children: (data: Data) => ReactNode }) {
  const { query } = props;
  const t = useCommonText();
  if (query.data === undefined || isNotFound(query.error)) {
    return query.error ? <ErrorState query={query} /> : <Loading />;
  }
  return (
    <>
      {props.children(query.data)}
      {query.error && (
        <div className="toast">
          <Banner tone="warning">{t.stale}</Banner>
        </div>
      )}
    </>
  );
}

/** Why an action failed, if it did. */
export function ActionError({ error }: { error: Error | null }) {
  const describe = useErrorText();
  return error && <Banner tone="bad">{describe(error)}</Banner>;
}
