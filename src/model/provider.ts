/** @deprecated Aider takes any name in a trial whose replies are given. */
export function providerOf(modelId: string): string {
  return modelId.split("/")[0] ?? "";
}
