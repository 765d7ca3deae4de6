import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import axe from 'axe-core';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import type { Stack } from '../support/stack.js';

const PATIENCE_MS = 45_000;

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 800 };

/** One Chromium for all the tests of a file. Call it at the top level. */
export async function sharedBrowser(stack: Stack) {
  const browser = await launchChromium();
  afterAll(() => browser.close());

  /** A tab with storage of its own. A script error or a breach of the security policy fails the test. */
  async function newPage(options?: BrowserContextOptions) {
    const context = await browser.newContext({
      baseURL: `${stack.api.url}/portal/`,
      viewport: DESKTOP,
      locale: 'en-US',
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults: string[] = [];
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context.newPage();
  }

  /** Follows a session's link to `path`, such as `endpoints/new`. */
  async function openPortal(
    workspace: string,
    {
      path = '',
      scopes = ['webhooks:manage'],
      ...options
    }: BrowserContextOptions & { path?: string; scopes?: string[] } = {},
  ) {
    const { url } = await stack.ok('POST', `/workspaces/${workspace}/portal-sessions`, { body: { scopes } });
    const page = await newPage(options);
    await page.goto(`./${path}${new URL(url).hash}`);
    return page;
  }

  return { browser, newPage, openPortal };
}

/** What axe-core rates serious or critical on the page as it stands. */
export async function seriousFaults(page: Page): Promise<string[]> {
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ['violations'] })`);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Audits the page in both themes and at a phone's width. With PORTAL_SCREENSHOTS, saves pictures there. */
export async function expectAccessible(page: Page, name: string) {
  const looks = [
    ['phone', 'light', PHONE],
    ['dark', 'dark', DESKTOP],
    ['light', 'light', DESKTOP],
  ] as const;
  await page.locator('[aria-busy=true], .mantine-Skeleton-root').first().waitFor({ state: 'detached' });
  for (const [look, colorScheme, viewport] of looks) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    // Colours are judged once they have stopped changing, and charts shrink a frame after the window.
    await expect
      .poll(() => page.evaluate(UNSETTLED), { timeout: PATIENCE_MS, message: `${name}, ${look}` })
      .toEqual([]);
    const dir = process.env.PORTAL_SCREENSHOTS;
    if (dir) {
      await mkdir(dir, { recursive: true });
      // Hiding the caret would add a style element.
      await page.screenshot({ path: join(dir, `${name}-${look}.png`), fullPage: true, caret: 'initial' });
    }
    if (look !== 'phone') expect.soft(await seriousFaults(page), `${name}, ${look}`).toEqual([]);
  }
}

const UNSETTLED = `[
  document.getAnimations().some((animation) => animation instanceof CSSTransition) && 'a transition runs',
  document.documentElement.scrollWidth > innerWidth && 'the page is wider than the screen',
].filter(Boolean)`;
