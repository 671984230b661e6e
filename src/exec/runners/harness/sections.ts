import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as toml from "smol-toml";

type Settings = Record<string, unknown>;

interface Format {
  parse(text: string): Settings;
  write(settings: Settings): string;
}

const FORMATS: Record<string, Format> = {
  ".json": { parse: JSON.parse, write: (settings) => `${JSON.stringify(settings, null, 2)}\n` },
  ".toml": { parse: toml.parse, write: (settings) => `${toml.stringify(settings)}\n` },
  ".cfg": { parse: iniSections, write: (settings) => `${Object.values(settings).join("\n\n")}\n` },
};

/**
 * A settings file with these sections as `model` has them. Each section is a list of keys, such as `scripts`, `test`.
 * The text comes back untouched where they already agree, and where either file cannot be read.
 */
export function withSectionsOf(path: string, text: string, model: string, sections: string[][]): string {
  const format = FORMATS[posix.extname(path)];
  const settings = format && parse(format, text);
  const wanted = format && parse(format, model);
  if (!format || !settings || !wanted) return text;
  const differing = sections.filter((keys) => !isDeepStrictEqual(valueAt(settings, keys), valueAt(wanted, keys)));
  for (const keys of differing) setValue(settings, keys, valueAt(wanted, keys));
  return differing.length > 0 ? format.write(settings) : text;
}

function parse(format: Format, text: string): Settings | undefined {
  try {
    const settings = text === "" ? {} : format.parse(text.replace(/^\ufeff/, ""));
    return isSettings(settings) ? settings : undefined;
  } catch {
    return undefined;
  }
}

function valueAt(settings: Settings, keys: string[]): unknown {
  return keys.reduce<unknown>((value, key) => (isSettings(value) ? value[key] : undefined), settings);
}

function setValue(settings: Settings, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    const inner = isSettings(settings[key]) ? settings[key] : {};
    settings[key] = inner;
    setValue(inner, rest, value);
  } else if (value === undefined) {
    delete settings[key];
  } else {
    settings[key] = value;
  }
}

function isSettings(value: unknown): value is Settings {
  return typeof value === "object" && value !== null;
}

/** The text of each section, by its name. */
function iniSections(text: string): Settings {
  const sections = text.replaceAll("\r\n", "\n").split(/^(?=\[)/m);
  return Object.fromEntries(sections.map((section) => [/^\[(.*)\]/.exec(section)?.[1] ?? "", section.trim()]));
}
