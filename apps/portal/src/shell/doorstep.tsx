import { Stack, Text, Title } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { PropsWithChildren } from 'react';
import { Brand, usePageTitle } from './brand';

/** A whole page with one message, outside any session. */
export function Doorstep(props: PropsWithChildren<{ icon: Icon; title: string; text: string }>) {
  usePageTitle(props.title);
  return (
    <main className="doorstep">
      <Brand />
      <Stack className="panel" p="xl" ta="center">
        <span className="state-icon">
          <props.icon size={22} aria-hidden />
        </span>
        <Title order={1} size="h3">
          {props.title}
        </Title>
        <Text c="dimmed" size="sm">
          {props.text}
        </Text>
        {props.children}
      </Stack>
    </main>
  );
}
