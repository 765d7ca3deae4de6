import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#database/database.js';
import { findDueDeliveries, type DueDelivery, type Refill } from '#database/statements/due-deliveries.js';
import { abandonExpiredLeases } from '#database/statements/leases.js';
import { loadSendingEndpoints, type SendingEndpoint } from '#database/statements/sending-endpoints.js';
import { Keyring } from '#domain/keyring.js';
import { reportFault } from '#runtime/log.js';
import { waitWhile } from '#runtime/persist.js';
import { Pump } from '#runtime/pump.js';
import { SETTINGS } from '#runtime/settings.js';
import { metrics } from '../metrics.js';
import type { DispatcherSettings } from '../settings.js';
import type { Lane } from './lane.js';
import { Lanes } from './lanes.js';
import { Ownership } from './ownership.js';
import { Sender } from './sender.js';
import { toTarget } from './target.js';

const MOST_LANES_AT_ONCE = 500;
const MOST_ROWS_AT_ONCE = 4000;
const MOST_ROWS_PER_LANE = 512;
const LONGEST_WAIT_FOR_SENDER_MS = 200;

/** Brings lanes what they need from the database: their endpoint, and the deliveries they fell behind on. */
@Injectable()
export class LaneFeeder implements OnModuleDestroy {
  private readonly pump = new Pump('read due deliveries', () => this.feed());
  private readonly keyring: Keyring;

  constructor(
    private readonly lanes: Lanes,
    private readonly ownership: Ownership,
    private readonly sender: Sender,
    private readonly database: Database,
    @Inject(SETTINGS) settings: DispatcherSettings,
  ) {
    this.keyring = new Keyring(settings.HOOKRAIL_ENCRYPTION_KEY);
    lanes.on('hungry', () => this.pump.wake());
  }

  onModuleDestroy(): Promise<void> {
    return this.pump.stop();
  }

  private async feed(): Promise<void> {
    await waitWhile(() => this.sender.isCrowded, LONGEST_WAIT_FOR_SENDER_MS);
    const hungry: Lane[] = [];
    for (const lane of this.lanes.hungry) {
      if (hungry.push(lane) === MOST_LANES_AT_ONCE) break;
    }
    await this.readEndpoints(hungry.filter((lane) => !lane.isTargetCurrent));
    await this.refill(
      hungry.filter((lane) => lane.isTargetCurrent && lane.cursor && this.lanes.roomIn(lane) > 0),
    );
    for (const lane of hungry) {
      // One that is still hungry goes to the back.
      this.lanes.hungry.delete(lane);
      this.lanes.review(lane);
    }
    if (this.lanes.hungry.size > 0) this.pump.wake();
  }

  private async readEndpoints(lanes: Lane[]): Promise<void> {
    if (lanes.length === 0) return;
    const ids = lanes.map(({ id }) => id);
    const found = new Map((await loadSendingEndpoints(this.database.hot, ids)).map((row) => [row.id, row]));
    for (const lane of lanes) {
      if (this.adopt(lane, found.get(lane.id))) {
        lane.isTargetCurrent = true;
        lane.wasRefused = false;
        this.lanes.review(lane);
      } else this.lanes.empty(lane);
    }
  }

  /** Answers whether this process can send to the endpoint. */
  private adopt(lane: Lane, endpoint: SendingEndpoint | undefined): boolean {
    if (!endpoint || !this.ownership.claims.some(({ partition }) => partition === endpoint.partition))
      return false;
    if (endpoint.version === lane.target?.version) return true;
    try {
      const previous = lane.target;
      lane.aimAt(toTarget(endpoint, this.keyring));
      // The lease refused whatever was asked for under the previous version.
      if (previous) lane.fallBehind(0);
      return true;
    } catch (error) {
      reportFault('Cannot open an endpoint; its deliveries wait', error);
      return false;
    }
  }

  private async refill(lanes: Lane[]): Promise<void> {
    if (lanes.length === 0) return;
    const share = Math.min(MOST_ROWS_PER_LANE, Math.ceil(MOST_ROWS_AT_ONCE / lanes.length));
    const requests = lanes.map((lane) => {
      const request = {
        lane,
        endpoint: lane.id,
        limit: Math.min(share, this.lanes.roomIn(lane)),
        ...lane.cursor!,
      };
      // From here on it takes pointers again, since the query may not see their rows.
      lane.cursor = undefined;
      lane.isRefilling = true;
      return request;
    });
    try {
      const found = await this.findDue(requests);
      for (const { lane, limit } of requests) this.fill(lane, found.get(lane.id) ?? [], limit);
    } catch (error) {
      for (const { lane, dueAt, position } of requests) lane.fallBehind(dueAt, position);
      throw error;
    } finally {
      for (const lane of lanes) lane.isRefilling = false;
    }
  }

  private async findDue(requests: Refill[]): Promise<Map<string, DueDelivery[]>> {
    const rows = await findDueDeliveries(this.database.hot, requests);
    // A lease of our own may also have run out, while its outcome waits for the database.
    const abandoned = rows.filter(
      (row) => row.isLeaseExpired && !this.lanes.get(row.endpoint).taken.has(row.id),
    );
    if (abandoned.length > 0) {
      const ids = abandoned.map(({ id }) => id);
      metrics.expiredLeases.inc(await abandonExpiredLeases(this.database.general, ids));
    }
    const byEndpoint = new Map<string, DueDelivery[]>(requests.map(({ endpoint }) => [endpoint, []]));
    for (const row of rows) byEndpoint.get(row.endpoint)!.push(row);
    return byEndpoint;
  }

  private fill(lane: Lane, rows: DueDelivery[], limit: number): void {
    for (const { id, bytes, isBackground } of rows) {
      if (id === lane.stray && !lane.knows(id)) metrics.rescues.inc();
      this.lanes.enqueue(lane, id, bytes, isBackground);
    }
    lane.stray = undefined;
    const last = rows[limit - 1];
    if (last) lane.fallBehind(last.dueAt, last.position);
  }
}
