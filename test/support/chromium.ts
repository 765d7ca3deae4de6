import { chromium } from 'playwright-core';
import { findOnPath } from '#local-stack/programs.js';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const launchChromium = () => chromium.launch({ executablePath: findOnPath('chromium'), args: FLAGS });
