import { Button, PasswordInput, Stack } from '@mantine/core';
import { IconClockOff, IconKey, IconLink } from '@tabler/icons-react';
import { useState } from 'react';
import { Link, useMatch } from 'react-router';
import { useCommonText } from '../i18n/common';
import { Doorstep } from '../shell/doorstep';
import { startSession, useToken } from './token';

/** What somebody without a live session sees. The address stays, so a bookmark opens after signing in. */
export function SignIn() {
  const t = useCommonText().signIn;
  const wasRefused = useToken().ending === 'refused';
  if (useMatch('/operator/*')) return <OperatorSignIn wasRefused={wasRefused} />;
  if (wasRefused) return <Doorstep icon={IconClockOff} title={t.expiredTitle} text={t.expiredText} />;
  return (
    <Doorstep icon={IconLink} title={t.linkTitle} text={t.linkText}>
      <Button component={Link} to="/operator" variant="default">
        {t.asOperator}
      </Button>
    </Doorstep>
  );
}

function OperatorSignIn({ wasRefused }: { wasRefused: boolean }) {
  const t = useCommonText().signIn;
  const [key, setKey] = useState('');
  return (
    <Doorstep icon={IconKey} title={t.operatorTitle} text={t.operatorText}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          startSession(key.trim());
        }}
      >
        <Stack ta="left">
          <PasswordInput
            label={t.key}
            value={key}
            onChange={(event) => setKey(event.currentTarget.value)}
            error={wasRefused && !key && t.refused}
            pattern="\s*[!-~][ -~]*"
            autoComplete="current-password"
            withAsterisk={false}
            required
            autoFocus
          />
          <Button type="submit">{t.submit}</Button>
        </Stack>
      </form>
    </Doorstep>
  );
}
