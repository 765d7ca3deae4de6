import { collectDefaultMetrics, register } from 'prom-client';

export function exposeProcessMetrics(): void {
  collectDefaultMetrics();
  // Gauges that are named like counters, which promtool refuses.
  for (const kind of ['handles', 'requests', 'resources']) {
    register.removeSingleMetric(`nodejs_active_${kind}_total`);
  }
}
