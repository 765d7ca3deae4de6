import { Inject, Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { SETTINGS, type Settings } from '#runtime/settings.js';

export const PORTAL_BASE = '/portal';

const EVERY_ADDRESS = /\/\/(0\.0\.0\.0|\[::\]):/;

/** Where users find the portal. A request's Host header is never trusted with that. */
@Injectable()
export class PortalAddress {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly server: HttpAdapterHost,
  ) {}

  /** Browsers send a fragment to no server, and put it in no referrer. */
  linkWith(token: string): string {
    return `${this.settings.HOOKRAIL_PUBLIC_URL ?? this.listeningOrigin()}${PORTAL_BASE}/#token=${token}`;
  }

  private listeningOrigin(): string {
    const { listeningOrigin } = this.server.httpAdapter.getInstance<FastifyInstance>();
    return listeningOrigin.replace(EVERY_ADDRESS, '//127.0.0.1:');
  }
}
