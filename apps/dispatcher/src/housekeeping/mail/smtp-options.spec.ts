import { createTransport } from 'nodemailer';
import { describe, expect, it } from 'vitest';
import { smtpOptions } from './smtp-options.js';

/** What nodemailer makes of the URL and our defaults together. Nothing connects. */
const resolved = (url: string): any => createTransport(smtpOptions(url)).options;

describe('the options for a mail server', () => {
  it.each([
    ['smtp://user:secret@mail.test:587', true],
    ['smtp://user:secret@127.0.0.1.mail.test', true],
    ['smtp://user:secret@mail.test?ignoreTLS=false', true],
    ['smtp://user:secret@mail.test?requireTLS=false', false],
    ['smtp://user:secret@mail.test?ignoreTLS=true', false],
    ['smtp://user:secret@mail.test?requireTLS=maybe', true],
    ['smtp://mail.test', false],
    ['smtp://user:secret@localhost', false],
    ['smtp://user:secret@[::1]:2525', false],
    ['smtp://user:secret@127.0.0.1?requireTLS=true', true],
  ])('for %s, require STARTTLS: %s', (url, isRequired) => {
    expect(resolved(url).requireTLS ?? false).toBe(isRequired);
  });

  it.each([
    ['smtp://mail.test', true],
    ['smtps://127.0.0.1', true],
    ['smtp://127.0.0.1', false],
    ['smtp://127.0.0.1?tls.rejectUnauthorized=true', true],
    ['smtps://mail.test?tls.rejectUnauthorized=false', false],
  ])('for %s, check the certificate: %s', (url, isChecked) => {
    expect(resolved(url).tls?.rejectUnauthorized ?? true).toBe(isChecked);
  });

  it('keep files and URLs out of reach', () => {
    expect(resolved('smtp://mail.test')).toMatchObject({ disableFileAccess: true, disableUrlAccess: true });
  });
});
