// Preloaded into a process, this puts its date off by CLOCK_SHIFT_MS.
const shiftMs = Number(process.env.CLOCK_SHIFT_MS);
const realNow = Date.now;
const shiftedNow = () => realNow() + shiftMs;

Date.now = shiftedNow;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, args, target) =>
    Reflect.construct(RealDate, args.length > 0 ? args : [shiftedNow()], target),
});
Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + shiftMs });
