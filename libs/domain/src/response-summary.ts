import { cookieValue } from './credentials.js';
import { MASK, type Masker } from './masking.js';

export const EXCERPT_BYTES = 4096;
const MOST_HEADERS = 20;
const MOST_COOKIES = 20;
const HEADER_BYTES = 256;

const UNINFORMATIVE = new Set(['connection', 'date', 'keep-alive', 'transfer-encoding']);
const SENSITIVE = /cookie|authorization|token|secret|password|session|signature|key/;

export interface ResponseSummary {
  headers: Record<string, string>;
  body: string;
}

/** What the log keeps of a response. Header names come in lower case, and their values in Latin-1. */
export function summariseResponse(
  headers: Record<string, string | string[] | undefined>,
  body: Buffer,
  endpointMasker: Masker,
): ResponseSummary {
  const cookies = headers['set-cookie'];
  const masker = cookies
    ? endpointMasker.and([cookies].flat().slice(0, MOST_COOKIES).map(cookieValue))
    : endpointMasker;
  const show = (text: string) => masker.excerpt(Buffer.from(text, 'latin1'), HEADER_BYTES);
  const kept = Object.keys(headers)
    .filter((name) => !UNINFORMATIVE.has(name))
    .slice(0, MOST_HEADERS)
    .map((name) => [show(name), SENSITIVE.test(name) ? MASK : show(String(headers[name]))] as const);
  return { headers: Object.fromEntries(kept), body: masker.excerpt(body, EXCERPT_BYTES) };
}

const STOCK_BODY =
  /^(?:ok|success|accepted|received|true|\{ ?(?:"(?:ok|success|received)": ?true|"status": ?"(?:ok|success)")? ?\})?\n?$/i;

/** What most receivers answer with. It says nothing of anyone, so it need not be stored where it can be erased. */
export const isStockBody = (body: string): boolean => STOCK_BODY.test(body);
