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
  const kept: [string, string][] = [];
  for (const name in headers) {
    if (UNINFORMATIVE.has(name)) continue;
    const value = SENSITIVE.test(name) ? MASK : masker.excerptOfText(String(headers[name]), HEADER_BYTES);
    if (kept.push([masker.excerptOfText(name, HEADER_BYTES), value]) === MOST_HEADERS) break;
  }
  return { headers: Object.fromEntries(kept), body: masker.excerpt(body, EXCERPT_BYTES) };
}

const STOCK_BODY =
  /^(?:ok|success|accepted|received|true|\{ ?(?:"(?:ok|success|received)": ?true|"status": ?"(?:ok|success)")? ?\})?\n?$/i;

/** What most receivers answer with. It says nothing of anyone, so it need not be stored where it can be erased. */
export const isStockBody = (body: string): boolean => STOCK_BODY.test(body);
