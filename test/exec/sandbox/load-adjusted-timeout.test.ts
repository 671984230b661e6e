import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { startLoadAdjustedTimeout } from "../../../src/exec/sandbox/load-adjusted-timeout.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it.each([
  [0, 2000],
  [1, 2000],
  [4, 8000],
  [1000, 40_000],
])("with %d tasks to a core, two seconds last %d ms", (load, lasts) => {
  const expire = vi.fn();
  startLoadAdjustedTimeout(2, expire, () => load);
  vi.advanceTimersByTime(lasts - 1);
  expect(expire).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(expire).toHaveBeenCalledOnce();
  expect(vi.getTimerCount()).toBe(0);
});

it("does not count a sleep of the machine, and can be cancelled", () => {
  const expire = vi.fn();
  const cancel = startLoadAdjustedTimeout(2, expire, () => 1);
  vi.setSystemTime(Date.now() + 3_600_000);
  vi.advanceTimersByTime(1000);
  cancel();
  vi.advanceTimersByTime(10_000);
  expect(expire).not.toHaveBeenCalled();
});
