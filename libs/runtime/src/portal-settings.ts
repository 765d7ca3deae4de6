import { z } from 'zod';

/** The URL, if a browser can open it and it gives no credentials away. */
function webUrl(text: string): URL | undefined {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  return url.username || url.password ? undefined : url;
}

function isOrigin(text: string): boolean {
  const url = webUrl(text);
  return url !== undefined && url.href === `${url.origin}/`;
}

export const publicUrlSchema = z
  .string()
  .refine(
    (text) => webUrl(text) !== undefined && !/[?#]/.test(text),
    'must be an address such as https://webhooks.example.com, with no credentials, query or fragment',
  )
  .transform((text) => new URL(text).href.replace(/\/+$/, ''));

/** A content security policy has no way to name an IPv6 address. */
const POLICY_HOST = /^(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*$/;

export const frameOriginSchema = z
  .string()
  .refine(
    (text) => isOrigin(text) && POLICY_HOST.test(new URL(text).hostname),
    'must be origins such as https://app.example.com or https://*.example.com, separated by commas',
  )
  .transform((text) => new URL(text).origin);

export interface AlertLinkIds {
  workspaceId: string;
  endpointId: string;
}

export const fillAlertUrl = (template: string, ids: AlertLinkIds): string =>
  template.replace(/\{(workspaceId|endpointId)\}/g, (_, name: keyof AlertLinkIds) =>
    encodeURIComponent(ids[name]),
  );

export const alertUrlSchema = z.string().refine((template) => {
  const sample = fillAlertUrl(template, { workspaceId: 'a', endpointId: 'b' });
  return webUrl(sample) !== undefined && !/[{}]/.test(sample);
}, 'must be an http(s) URL with no credentials, and no placeholders but {workspaceId} and {endpointId}');
