/** For a token that comes without `expires_in`. */
const ASSUMED_LIFE_SECONDS = 600;
const LONGEST_MARGIN_SECONDS = 60;
const REST_AFTER_FAILURE_MS = 1000;
/** A receiver that refuses even a renewed token will refuse the next one too. */
const REST_AFTER_VAIN_RENEWAL_MS = 30_000;

type Fetch = () => Promise<{ value: string; lifeSeconds: number | undefined }>;

/** Times are by `performance.now()`. */
export interface Token {
  value: string;
  /** A receiver may still echo the one before. */
  previous: string | undefined;
  usableUntil: number;
  renewableFrom: number;
}

/** One endpoint's access token. Deliveries that need a new one share one request for it. */
export class TokenKeeper {
  private latest: Token | undefined;
  private fetching: Promise<Token> | undefined;
  private restsUntil = 0;

  get current(): Token | undefined {
    return this.latest && performance.now() < this.latest.usableUntil ? this.latest : undefined;
  }

  /** How long the token server is to be left alone. */
  get restMs(): number {
    return Math.max(0, this.restsUntil - performance.now());
  }

  accept(token: Token): void {
    token.renewableFrom = 0;
  }

  /** Drops a token that got a 401, unless that is in vain. Answers whether another is to be had. */
  refuse(token: Token): boolean {
    if (performance.now() < token.renewableFrom && token === this.current) return false;
    token.usableUntil = 0;
    return this.restMs === 0;
  }

  async obtain(fetch: Fetch): Promise<Token> {
    return this.current ?? (this.fetching ??= this.replace(fetch).finally(() => (this.fetching = undefined)));
  }

  private async replace(fetch: Fetch): Promise<Token> {
    const askedAt = performance.now();
    const { value, lifeSeconds = ASSUMED_LIFE_SECONDS } = await fetch().catch((error: unknown) => {
      this.restsUntil = performance.now() + REST_AFTER_FAILURE_MS;
      throw error;
    });
    const wasRefused = this.latest?.usableUntil === 0;
    return (this.latest = {
      value,
      previous: this.latest?.value,
      usableUntil: askedAt + (lifeSeconds - Math.min(LONGEST_MARGIN_SECONDS, lifeSeconds / 5)) * 1000,
      renewableFrom: wasRefused ? performance.now() + REST_AFTER_VAIN_RENEWAL_MS : 0,
    });
  }
}
