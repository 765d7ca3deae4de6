import { DiagLogLevel, diag } from '@opentelemetry/api';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { reportFault } from '#runtime/log.js';

/** The SDK, which takes its address, headers, sampler and limits from the `OTEL_` variables. */
export async function createProvider(protocol: 'http/protobuf' | 'http/json'): Promise<BasicTracerProvider> {
  const report = (message: string) => reportFault('Traces are being lost', summaryOf(message));
  const ignore = () => {};
  diag.setLogger(
    { error: report, warn: report, info: ignore, debug: ignore, verbose: ignore },
    DiagLogLevel.WARN,
  );

  const { OTLPTraceExporter } =
    protocol === 'http/json'
      ? await import('@opentelemetry/exporter-trace-otlp-http')
      : await import('@opentelemetry/exporter-trace-otlp-proto');
  return new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'hookrail' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
}

/** The SDK reports an error as JSON of all its fields, the collector's answer among them. */
function summaryOf(report: string): string {
  try {
    const { message, code } = JSON.parse(report) as { message?: string; code?: string };
    return [code, message].filter(Boolean).join(' ');
  } catch {
    return report;
  }
}
