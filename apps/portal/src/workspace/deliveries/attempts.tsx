import { Stack, Text } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { useState } from 'react';
import type { Attempt, DeliveryDetail } from '../../api/generated/types.gen';
import { CodeBlock } from '../../components/code-block';
import { Status } from '../../components/status';
import { Time } from '../../components/time';
import { useFormat } from '../../i18n/format';
import { useDeliveryText } from './text';

/** Newest first. Each attempt that comes in as the latest opens, and none closes under the reader. */
export function Attempts({ delivery: { attempts, requestBody } }: { delivery: DeliveryDetail }) {
  const t = useDeliveryText();
  if (attempts.length === 0) return <span className="dimmed">{t.noAttempts}</span>;
  return (
    <ol className="timeline">
      {attempts
        .toSorted((a, b) => b.number - a.number)
        .map((attempt, index) => (
          <Entry
            key={attempt.number}
            attempt={attempt}
            isLatest={index === 0}
            hasExpired={requestBody === null}
          />
        ))}
    </ol>
  );
}

function Entry({
  attempt,
  isLatest,
  hasExpired,
}: {
  attempt: Attempt;
  isLatest: boolean;
  hasExpired: boolean;
}) {
  const t = useDeliveryText();
  const format = useFormat();
  const [isOpen, setOpen] = useState(isLatest);
  const { errorCode, errorMessage, responseStatus, responseBody, durationMs } = attempt;
  const tone = errorCode ? 'bad' : 'good';
  const headers = Object.entries(attempt.responseHeaders ?? {}).map(([name, value]) => `${name}: ${value}`);

  return (
    <li data-tone={tone}>
      <details
        className="disclosure"
        open={isOpen}
        onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      >
        <summary>
          <strong>{t.attempt(attempt.number)}</strong>
          <Status tone={tone}>
            {responseStatus ? `HTTP ${responseStatus}` : errorCode && t.errors[errorCode]}
          </Status>
          <Text span size="xs" c="dimmed" ml="auto">
            <Time value={attempt.startedAt} />
            {durationMs !== null && ` · ${format.duration(durationMs)}`}
          </Text>
          <IconChevronDown size={16} aria-hidden />
        </summary>
        {isOpen && (
          <Stack gap="xs" mt="xs">
            {errorMessage && <Text size="sm">{errorMessage}</Text>}
            {responseBody ? (
              <CodeBlock label={t.responseBody} text={responseBody} />
            ) : (
              responseStatus && (
                <span className="dimmed">{hasExpired ? t.responseExpired : t.noResponseBody}</span>
              )
            )}
            {headers.length > 0 && <CodeBlock label={t.responseHeaders} text={headers.join('\n')} />}
          </Stack>
        )}
      </details>
    </li>
  );
}
