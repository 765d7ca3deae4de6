import { NativeSelect, Textarea, TextInput } from '@mantine/core';
import { optionsOf } from '../../components/options';
import { codeInput, Section } from './section';
import { useFormText } from './text';
import type { SectionProps, Values } from './values';

export function AuthSection({ form }: SectionProps) {
  const t = useFormText();
  const { type } = form.values.auth;
  const field = (name: Exclude<keyof Values['auth'], 'type'>) => ({
    label: t[name],
    ...form.getInputProps(`auth.${name}`),
  });
  const secret = { type: 'password', autoComplete: 'new-password' };
  return (
    <Section title={t.auth} text={t.authText}>
      <NativeSelect label={t.authMethod} data={optionsOf(t.authTypes)} {...form.getInputProps('auth.type')} />
      {type === 'oauth2' && (
        <>
          <TextInput inputMode="url" {...codeInput} {...field('tokenUrl')} />
          <div className="fields">
            <TextInput {...codeInput} {...field('clientId')} />
            <TextInput {...secret} {...field('clientSecret')} />
          </div>
          <div className="fields">
            <TextInput placeholder={t.optional} {...field('scope')} />
            <TextInput placeholder={t.optional} {...field('audience')} />
          </div>
          <NativeSelect data={optionsOf(t.clientAuthentications)} {...field('clientAuthentication')} />
        </>
      )}
      {type === 'mtls' && (
        <>
          <Textarea rows={4} {...codeInput} {...field('certificate')} />
          <Textarea rows={4} {...codeInput} {...field('privateKey')} />
          <TextInput placeholder={t.optional} {...secret} {...field('passphrase')} />
          <Textarea rows={4} placeholder={t.optional} {...codeInput} {...field('ca')} />
        </>
      )}
    </Section>
  );
}
