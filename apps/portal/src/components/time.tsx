import { useEffect, useState } from 'react';
import { useFormat } from '../i18n/format';

export function Time({ value }: { value: string }) {
  const format = useFormat();
  return (
    <time dateTime={value} title={format.fullDateTime(value)}>
      {format.dateTime(value)}
    </time>
  );
}

/** "in 2 minutes", kept current. */
export function RelativeTime({ value }: { value: string }) {
  const format = useFormat();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={value} title={format.fullDateTime(value)}>
      {format.relative(value, now)}
    </time>
  );
}
