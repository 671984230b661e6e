import { createCalendar } from "./calendar.js";
import { sum } from "./money.js";

const ZONES = {
	domestic: ["DE"],
	europe: ["AT", "BE", "DK", "ES", "FR", "IT", "LU", "NL", "PL", "PT"],
	world: ["CA", "CH", "GB", "JP", "NO", "US"],
};

// Postcode prefixes that the carriers reach by ferry or by air.
const ISLANDS = {
	DE: ["18565", "25980", "26757", "27498"],
	ES: ["07", "35", "38"],
	FR: ["20"],
	PT: ["9"],
};

// A band is [heaviest parcel in grams, price].
const SERVICES = [
	{
		id: "standard",
		ground: true,
		zones: {
			domestic: { days: 2, freeFrom: 5000, bands: [[2000, 495], [10000, 795], [30000, 1495]] },
			europe: { days: 5, freeFrom: 12000, bands: [[2000, 995], [10000, 1695], [30000, 3295]] },
			world: { days: 10, bands: [[2000, 1995], [10000, 4495]] },
		},
	},
	{
		id: "express",
		ground: false,
		zones: {
			domestic: { days: 1, bands: [[2000, 1195], [10000, 1795]] },
			europe: { days: 2, bands: [[2000, 2495], [10000, 3995]] },
		},
	},
	{
		id: "locker",
		ground: true,
		longestSide: 60,
		zones: {
			domestic: { days: 3, freeFrom: 2500, bands: [[10000, 395]] },
		},
	},
];

const PACKAGING_GRAMS = 150;
const OVERSIZE_FROM = 120;
const OVERSIZE_FEE = 1900;
const HAZARD_FEE = 650;
const ISLAND_FEE = 1200;
const ISLAND_EXTRA_DAYS = 2;
const CUTOFF_HOUR = 14;

// Days on which the warehouse and the carriers rest every year, as MM-DD.
const HOLIDAYS = ["01-01", "05-01", "10-03", "12-25", "12-26"];

export class ShippingError extends Error {
	constructor(code, message) {
		super(message);
		this.name = "ShippingError";
		this.code = code;
	}
}

export function zoneOf(address) {
	const country = address.country.toUpperCase();
	for (const [zone, countries] of Object.entries(ZONES)) {
		if (countries.includes(country)) {
			return zone;
		}
	}
	throw new ShippingError("no-delivery", `We do not deliver to ${country}`);
}

export function isIsland(address) {
	const prefixes = ISLANDS[address.country.toUpperCase()] ?? [];
	const postcode = (address.postcode ?? "").replace(/\s/g, "");
	return prefixes.some((prefix) => postcode.startsWith(prefix));
}

/** What the carrier gets, or null when every line is a download. */
export function parcelOf(lines) {
	const physical = lines.filter((line) => !line.product.digital);
	if (physical.length === 0) {
		return null;
	}
	return {
		grams: PACKAGING_GRAMS + sum(physical.map((line) => line.product.grams * line.quantity)),
		longestSide: Math.max(...physical.map((line) => line.product.longestSide)),
		hazardous: physical.some((line) => line.product.hazardous),
	};
}

/**
 * The services that can carry these lines, cheapest first, as { service, price, days }.
 * `goodsValue` is what the customer pays for the goods, after discounts.
 */
export function quoteShipping(lines, address, goodsValue) {
	const parcel = parcelOf(lines);
	if (parcel === null) {
		return [{ service: "download", price: 0, days: 0 }];
	}
	const zone = zoneOf(address);
	const island = isIsland(address);
	const quotes = [];
	for (const service of SERVICES) {
		const tariff = service.zones[zone];
		if (tariff) {
			if (!service.longestSide || parcel.longestSide <= service.longestSide) {
				if (service.ground || !(parcel.hazardous || island)) {
					for (const [limit, bandPrice] of tariff.bands) {
						if (parcel.grams <= limit) {
							let price = bandPrice;
							let days = tariff.days;
							if (tariff.freeFrom !== undefined) {
								if (goodsValue >= tariff.freeFrom) {
									price = 0;
								}
							}
							if (parcel.longestSide >= OVERSIZE_FROM) {
								price += OVERSIZE_FEE;
							}
							if (parcel.hazardous) {
								price += HAZARD_FEE;
							}
							if (island) {
								price += ISLAND_FEE;
								days += ISLAND_EXTRA_DAYS;
							}
							quotes.push({ service: service.id, price, days });
							break;
						}
					}
				}
			}
		}
	}
	return quotes.sort((a, b) => a.price - b.price || a.days - b.days);
}

/** The quote for the service that the customer chose, or the cheapest if they chose none. */
export function chooseService(quotes, serviceId) {
	if (quotes.length === 0) {
		throw new ShippingError("no-service", "No carrier takes this parcel");
	}
	if (serviceId === undefined) {
		return quotes[0];
	}
	const quote = quotes.find((candidate) => candidate.service === serviceId);
	if (!quote) {
		throw new ShippingError("no-service", `${serviceId} is not available for this parcel`);
	}
	return quote;
}

/** Cents to go until standard shipping is free; null where it never is. */
export function missingForFreeShipping(address, goodsValue) {
	const standard = SERVICES.find((service) => service.id === "standard");
	const { freeFrom } = standard.zones[zoneOf(address)];
	if (freeFrom === undefined) {
		return null;
	}
	return Math.max(0, freeFrom - goodsValue);
}

/** The form for parcels that leave the customs union; null for the others. */
export function customsDeclaration(lines, address) {
	if (zoneOf(address) !== "world") {
		return null;
	}
	const items = lines
		.filter((line) => !line.product.digital)
		.map((line) => ({
			description: line.product.name,
			quantity: line.quantity,
			grams: line.product.grams * line.quantity,
			value: line.total,
		}));
	const value = sum(items.map((item) => item.value));
	return { form: value <= 30000 ? "CN22" : "CN23", items, value };
}

/** The day on which an order leaves the warehouse. */
export function dispatchDate(orderDate, hour, calendar = createCalendar(HOLIDAYS)) {
	return calendar.addBusinessDays(hour >= CUTOFF_HOUR ? orderDate : shift(orderDate, -1), 1);
}

/** The day on which the parcel should arrive. */
export function deliveryDate(orderDate, hour, quote, calendar = createCalendar(HOLIDAYS)) {
	if (quote.service === "download") {
		return orderDate;
	}
	let date = dispatchDate(orderDate, hour, calendar);
	for (let left = quote.days; left > 0; left -= calendar.isBusinessDay(date) ? 1 : 0) {
		date = shift(date, 1);
	}
	return date;
}

/** The last day to order, before the cutoff, for a parcel to arrive by `wantedDate`. */
export function lastOrderDate(wantedDate, quote, calendar = createCalendar(HOLIDAYS)) {
	return quote.service === "download" ? wantedDate : calendar.addBusinessDays(shift(wantedDate, 1), -quote.days - 1);
}

function shift(date, days) {
	return new Date(Date.parse(date) + days * 86400000).toISOString().slice(0, 10);
}
