import { register, type Metric } from 'prom-client';

export interface Sample {
  value: number;
  labels?: Record<string, string | number>;
  /** For the parts of a histogram. */
  metricName?: string;
}

/** Registers a metric whose samples are made at each scrape. With none, its series are absent, not zero. */
export function collected(
  name: string,
  type: 'gauge' | 'histogram',
  help: string,
  samples: () => Sample[] | Promise<Sample[]>,
): void {
  const metric = { name, get: async () => ({ name, type, help, values: await samples() }) };
  register.registerMetric(metric as unknown as Metric);
}
