import { BlockList, isIP } from "node:net";

const LOOPBACK = rangesOf(["127.0.0.0/8", "0.0.0.0/32", "::1/128", "::/128"]);
// 100.64.0.0/10 is where Tailscale puts a user's machines.
const PRIVATE = rangesOf(["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"]);

/** Whether a URL's `hostname` is this machine. */
export function isLoopback(hostname: string): boolean {
  return /(^|\.)localhost\.?$/.test(hostname) || holds(LOOPBACK, hostname);
}

/** Whether a URL's `hostname` is this machine or one on a private network. */
export function isLocal(hostname: string): boolean {
  const privateName = /^[^.:]+$|\.(local|lan|internal|home\.arpa)$/.test(hostname);
  return isLoopback(hostname) || holds(PRIVATE, hostname) || privateName;
}

function holds(ranges: BlockList, hostname: string): boolean {
  const address = hostname.replace(/^\[|\]$/g, "");
  return isIP(address) !== 0 && ranges.check(address, familyOf(address));
}

function rangesOf(subnets: string[]): BlockList {
  const ranges = new BlockList();
  for (const subnet of subnets) {
    const [address = "", bits] = subnet.split("/");
    ranges.addSubnet(address, Number(bits), familyOf(address));
  }
  return ranges;
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return address.includes(":") ? "ipv6" : "ipv4";
}
