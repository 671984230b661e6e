import { afterEach, expect, test, vi } from "vitest";
import { CommandQueue } from "../../src/exec/command-queue.js";

afterEach(() => vi.useRealTimers());

test("slow commands do not hold up the others, and only a few of them run beyond the limit", async () => {
  vi.useFakeTimers();
  const queue = new CommandQueue(2, 1000);
  let started = 0;
  const hang = (): Promise<never> => {
    started += 1;
    return new Promise(() => {});
  };
  void queue.add(hang);
  void queue.add(hang);
  const quick = vi.fn(async () => {});
  void queue.add(quick);
  await vi.advanceTimersByTimeAsync(999);
  expect(quick).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(quick).toHaveBeenCalled();

  for (let more = 0; more < 10; more += 1) void queue.add(hang);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(started).toBe(6);
});
