/*
 * The order book, carried over from the previous shop.
 *
 * An order goes new -> paid -> picking -> shipped -> delivered, and can be
 * cancelled until something has left the warehouse.
 *
 * Nothing here throws. Every command returns { ok: true, ... } or
 * { ok: false, error: "CODE" }, and a command that fails changes nothing.
 */

const FIRST_NUMBER = 10001;
const REMIND_AFTER_DAYS = 7;
const EXPIRE_AFTER_DAYS = 14;
const RETURN_DAYS = 30;

function fail(code) {
    return { ok: false, error: code };
}

function log(order, date, event) {
    order.history.push({ date: date, event: event });
}

function daysBetween(from, to) {
    return (Date.parse(to) - Date.parse(from)) / 86400000;
}

function isCount(value) {
    return Number.isInteger(value) && value > 0;
}

function isAddress(address) {
    if (!address) {
        return false;
    }
    if (!address.street || !address.city) {
        return false;
    }
    return /^[A-Z]{2}$/.test(address.country);
}

// What the customer paid for a whole line
function lineTotal(item) {
    return item.unitPrice * item.quantity - item.discount;
}

// Checks a list of { line, quantity }. Lines are numbered from 1.
function checkLines(order, wanted) {
    if (!wanted || wanted.length === 0) {
        return "NO_LINES";
    }
    const seen = {};
    for (const want of wanted) {
        if (!order.items[want.line - 1]) {
            return "BAD_LINE";
        }
        if (seen[want.line]) {
            return "DUPLICATE_LINE";
        }
        if (!isCount(want.quantity)) {
            return "BAD_QUANTITY";
        }
        seen[want.line] = true;
    }
    return null;
}

// ---- The book ----

export function createBook() {
    return {
        orders: [],
        nextNumber: FIRST_NUMBER
    };
}

export function findOrder(book, number) {
    for (const order of book.orders) {
        if (order.number === number) {
            return order;
        }
    }
    return null;
}

export function placeOrder(book, priced, customer, date) {
    if (priced.lines.length === 0) {
        return fail("NO_LINES");
    }
    if (!/^\S+@\S+$/.test(customer.email)) {
        return fail("BAD_EMAIL");
    }
    if (!isAddress(customer.address)) {
        return fail("BAD_ADDRESS");
    }

    const items = [];
    for (const line of priced.lines) {
        items.push({
            sku: line.sku,
            name: line.name,
            quantity: line.quantity,
            unitPrice: line.unitPrice,
            discount: line.discount || 0,
            shipped: 0,
            returned: 0,
            refunded: 0
        });
    }

    const order = {
        number: book.nextNumber,
        status: "new",
        placed: date,
        delivered: null,
        name: customer.name,
        email: customer.email.toLowerCase(),
        address: { ...customer.address },
        items: items,
        service: priced.shipping.service,
        shipping: priced.shipping.price,
        total: priced.total,
        reminded: false,
        held: false,
        payments: [],
        parcels: [],
        returns: [],
        refunds: [],
        notes: [],
        history: []
    };
    book.nextNumber++;
    book.orders.push(order);
    log(order, date, "placed");
    return { ok: true, number: order.number };
}

export function changeAddress(book, number, address, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status !== "new" && order.status !== "paid") {
        return fail("WRONG_STATUS");
    }
    if (!isAddress(address)) {
        return fail("BAD_ADDRESS");
    }
    // Shipping and tax were charged for the old country
    if (address.country !== order.address.country) {
        return fail("COUNTRY_CHANGED");
    }

    order.address = { ...address };
    log(order, date, "address changed");
    return { ok: true };
}

export function addNote(book, number, text, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (!text || text.trim() === "") {
        return fail("NO_TEXT");
    }

    order.notes.push({ date: date, text: text.trim() });
    return { ok: true };
}

export function holdOrder(book, number, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (!["new", "paid", "picking"].includes(order.status)) {
        return fail("WRONG_STATUS");
    }
    if (order.held) {
        return fail("ALREADY_HELD");
    }

    order.held = true;
    log(order, date, "held");
    return { ok: true };
}

export function releaseOrder(book, number, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (!order.held) {
        return fail("NOT_HELD");
    }

    order.held = false;
    log(order, date, "released");
    return { ok: true };
}

// ---- Payment ----

export function amountPaid(order) {
    let total = 0;
    for (const payment of order.payments) {
        total += payment.amount;
    }
    return total;
}

export function amountRefunded(order) {
    let total = 0;
    for (const refund of order.refunds) {
        total += refund.amount;
    }
    return total;
}

export function recordPayment(book, number, amount, ref, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    // The bank sends some notifications twice
    for (const payment of order.payments) {
        if (payment.ref === ref) {
            return fail("DUPLICATE_PAYMENT");
        }
    }
    if (order.status !== "new") {
        return fail("WRONG_STATUS");
    }
    if (!isCount(amount)) {
        return fail("BAD_AMOUNT");
    }
    const open = order.total - amountPaid(order);
    if (amount > open) {
        return fail("OVERPAID");
    }

    order.payments.push({ date: date, amount: amount, ref: ref });
    if (amount === open) {
        order.status = "paid";
        log(order, date, "paid");
    }
    return { ok: true, open: open - amount };
}

// Nightly. Each order is reminded once.
export function sendReminders(book, today) {
    const reminders = [];
    for (const order of book.orders) {
        if (order.status !== "new") {
            continue;
        }
        if (order.reminded || order.held) {
            continue;
        }
        if (daysBetween(order.placed, today) >= REMIND_AFTER_DAYS) {
            order.reminded = true;
            log(order, today, "reminded");
            reminders.push({
                number: order.number,
                email: order.email,
                open: order.total - amountPaid(order)
            });
        }
    }
    return reminders;
}

// Nightly. Returns the numbers of the orders it cancelled.
export function expireUnpaid(book, today) {
    const expired = [];
    for (const order of book.orders) {
        if (order.status !== "new" || order.held) {
            continue;
        }
        if (daysBetween(order.placed, today) >= EXPIRE_AFTER_DAYS) {
            cancelOrder(book, order.number, today);
            expired.push(order.number);
        }
    }
    return expired;
}

// ---- Warehouse ----

export function startPicking(book, number, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status !== "paid") {
        return fail("WRONG_STATUS");
    }
    if (order.held) {
        return fail("ON_HOLD");
    }

    order.status = "picking";
    log(order, date, "picking");
    return { ok: true };
}

// Units still to be taken off the shelves, by SKU
export function pickList(book) {
    const counts = new Map();
    for (const order of book.orders) {
        if (order.status !== "picking" || order.held) {
            continue;
        }
        for (const item of order.items) {
            const open = item.quantity - item.shipped;
            if (open > 0) {
                counts.set(item.sku, (counts.get(item.sku) || 0) + open);
            }
        }
    }

    const list = [];
    for (const sku of [...counts.keys()].sort()) {
        list.push({ sku: sku, quantity: counts.get(sku) });
    }
    return list;
}

// An order can leave in several parcels
export function shipParcel(book, number, wanted, tracking, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status !== "picking") {
        return fail("WRONG_STATUS");
    }
    if (order.held) {
        return fail("ON_HOLD");
    }
    const problem = checkLines(order, wanted);
    if (problem) {
        return fail(problem);
    }
    for (const want of wanted) {
        const item = order.items[want.line - 1];
        if (want.quantity > item.quantity - item.shipped) {
            return fail("TOO_MANY");
        }
    }

    for (const want of wanted) {
        const item = order.items[want.line - 1];
        item.shipped += want.quantity;
    }
    order.parcels.push({
        tracking: tracking,
        sent: date,
        arrived: null
    });

    let complete = true;
    for (const item of order.items) {
        if (item.shipped < item.quantity) {
            complete = false;
        }
    }
    if (complete) {
        order.status = "shipped";
        log(order, date, "shipped");
    } else {
        log(order, date, "partly shipped");
    }
    return { ok: true, complete: complete };
}

export function markArrived(book, tracking, date) {
    for (const order of book.orders) {
        for (const parcel of order.parcels) {
            if (parcel.tracking === tracking) {
                if (parcel.arrived) {
                    return fail("ALREADY_ARRIVED");
                }
                parcel.arrived = date;
                if (order.status === "shipped") {
                    if (order.parcels.every((p) => p.arrived)) {
                        order.status = "delivered";
                        order.delivered = date;
                        log(order, date, "delivered");
                    }
                }
                return { ok: true, number: order.number };
            }
        }
    }
    return fail("NOT_FOUND");
}

// The carrier's daily file: TRACKING;EVENT;DD.MM.YYYY
export function importTracking(book, text) {
    const result = { arrived: 0, rejected: [] };
    const rows = text.split(/\r?\n/);
    for (let i = 0; i < rows.length; i++) {
        if (rows[i].trim() === "") {
            continue;
        }
        const fields = rows[i].trim().split(";");
        if (fields.length !== 3) {
            result.rejected.push(i + 1);
            continue;
        }
        if (fields[1] !== "DLV") {
            continue;
        }
        const date = fields[2].split(".").reverse().join("-");
        if (markArrived(book, fields[0], date).ok) {
            result.arrived++;
        } else {
            result.rejected.push(i + 1);
        }
    }
    return result;
}

function column(value, width) {
    return String(value).slice(0, width).padEnd(width);
}

// Fixed-width records of the orders that are ready to be picked
export function warehouseFile(book) {
    const rows = [];
    let count = 0;
    for (const order of book.orders) {
        if (order.status !== "paid" || order.held) {
            continue;
        }
        count++;
        rows.push([
            "H",
            column(order.number, 8),
            column(order.service, 10),
            column(order.name, 30),
            column(order.address.street, 30),
            column(order.address.postcode || "", 10),
            column(order.address.city, 20),
            order.address.country
        ].join(""));
        for (const item of order.items) {
            rows.push(`L${column(item.sku, 16)}${item.quantity}`);
        }
    }
    rows.push(`T${count}`);
    return rows.join("\r\n");
}

// ---- Cancelling and returns ----

export function cancelOrder(book, number, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status === "cancelled") {
        return fail("WRONG_STATUS");
    }
    if (order.parcels.length > 0) {
        return fail("ALREADY_SHIPPED");
    }

    const amount = amountPaid(order) - amountRefunded(order);
    if (amount > 0) {
        order.refunds.push({ date: date, amount: amount, kind: "cancel" });
    }
    order.status = "cancelled";
    log(order, date, "cancelled");
    return { ok: true, amount: amount };
}

// Units of a line that the customer has announced but not yet sent
function announced(order, line) {
    let count = 0;
    for (const ret of order.returns) {
        if (ret.status === "open") {
            for (const want of ret.lines) {
                if (want.line === line) {
                    count += want.quantity;
                }
            }
        }
    }
    return count;
}

export function requestReturn(book, number, wanted, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status !== "delivered") {
        return fail("WRONG_STATUS");
    }
    if (daysBetween(order.delivered, date) > RETURN_DAYS) {
        return fail("TOO_LATE");
    }
    const problem = checkLines(order, wanted);
    if (problem) {
        return fail(problem);
    }
    for (const want of wanted) {
        const item = order.items[want.line - 1];
        const kept = item.shipped - item.returned;
        if (want.quantity > kept - announced(order, want.line)) {
            return fail("TOO_MANY");
        }
    }

    order.returns.push({
        status: "open",
        requested: date,
        lines: structuredClone(wanted)
    });
    log(order, date, "return requested");
    return { ok: true, id: order.returns.length };
}

export function receiveReturn(book, number, id, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    const ret = order.returns[id - 1];
    if (!ret) {
        return fail("NOT_FOUND");
    }
    if (ret.status !== "open") {
        return fail("WRONG_STATUS");
    }

    for (const want of ret.lines) {
        const item = order.items[want.line - 1];
        item.returned += want.quantity;
    }
    ret.status = "received";
    log(order, date, "return received");
    return { ok: true };
}

export function rejectReturn(book, number, id, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    const ret = order.returns[id - 1];
    if (!ret) {
        return fail("NOT_FOUND");
    }
    if (ret.status !== "open") {
        return fail("WRONG_STATUS");
    }

    ret.status = "rejected";
    log(order, date, "return rejected");
    return { ok: true };
}

// ---- Refunds ----

// Pays back units. They need not have come back: breakages are refunded 
// on a photo.
export function refundItems(book, number, wanted, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status !== "shipped" && 
        order.status !== "delivered") {
        return fail("WRONG_STATUS");
    }
    const problem = checkLines(order, wanted);
    if (problem) {
        return fail(problem);
    }
    
    let amount = 0; 
    for (let i = 0; i < order.items.length; i++) {
        const item = order.items[i];
        for (const want of wanted) {
            if (want.line === i + 1) { 
                if (want.quantity <= item.quantity - item.refunded) {
                    if (item.discount > 0) {
                        const each = lineTotal(item) / item.quantity;  
                        amount += Math.round(each) * want.quantity;
                    } else { 
                        amount += item.unitPrice * want.quantity;
                    }
                } else {
                    return fail("TOO_MANY");
                }
            }
        }
    }
    
    for (const want of wanted) {
        const item = order.items[want.line - 1];
        item.refunded += want.quantity; 
    }
    order.refunds.push({ date: date, amount: amount, kind: "items" });
    log(order, date, "refunded");
    return { ok: true, amount: amount };
}

export function refundShipping(book, number, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status !== "shipped" && 
        order.status !== "delivered") {
        return fail("WRONG_STATUS");
    }
    for (const refund of order.refunds) {
        if (refund.kind === "shipping") {
            return fail("ALREADY_REFUNDED");
        }
    }
    
    const left = amountPaid(order) - amountRefunded(order);
    const amount = Math.min(order.shipping, left); 
    order.refunds.push({ date: date, amount: amount, kind: "shipping" });
    log(order, date, "refunded");
    return { ok: true, amount: amount };
}

// Money back as an apology
export function refundGoodwill(book, number, amount, date) {
    const order = findOrder(book, number);
    if (!order) {
        return fail("NOT_FOUND");
    }
    if (order.status === "new" || 
        order.status === "cancelled") {
        return fail("WRONG_STATUS");
    }
    if (!isCount(amount)) {
        return fail("BAD_AMOUNT");
    }
    if (amount > amountPaid(order) - amountRefunded(order)) {
        return fail("TOO_MUCH");
    }
    
    order.refunds.push({ date: date, amount: amount, kind: "goodwill" });
    log(order, date, "refunded");
    return { ok: true, amount: amount };
}

// ---- Back office ----

// What the customer sees on the "my orders" page
export function statusText(order) {
    if (order.held) {
        return "Being checked";
    }
    switch (order.status) {
        case "new":
            if (order.payments.length > 0) {
                return "Partly paid";
            }
            return "Waiting for payment";
        case "paid":
            return "Payment received";
        case "picking":
            if (order.parcels.length > 0) {
                return "Partly shipped";
            }
            return "Being packed";
        case "shipped":
            return "On its way";
        case "delivered":
            for (const ret of order.returns) {
                if (ret.status === "open") {
                    return "Waiting for your return";
                }
            }
            return "Delivered";
        default:
            return "Cancelled";
    }
}

// Newest first
export function searchOrders(book, filter) {
    const found = [];
    for (const order of book.orders) {
        if (filter.status && order.status !== filter.status) {
            continue;
        }
        if (filter.from && order.placed < filter.from) {
            continue;
        }
        if (filter.to && order.placed > filter.to) {
            continue;
        }
        if (filter.email) {
            if (order.email !== filter.email.toLowerCase()) {
                continue;
            }
        }
        if (filter.sku) {
            if (!order.items.some((item) => item.sku === filter.sku)) {
                continue;
            }
        }
        found.unshift(order);
    }
    return found;
}

export function customerSummary(book, email) {
    const summary = {
        orders: 0,
        spent: 0,
        returned: 0,
        since: null
    };
    for (const order of searchOrders(book, { email: email })) {
        if (order.status === "cancelled") {
            continue;
        }
        summary.orders++;
        summary.spent += amountPaid(order) - amountRefunded(order);
        summary.since = order.placed;
        for (const item of order.items) {
            summary.returned += item.returned;
        }
    }
    return summary;
}

// Money in and out, by the day on which it moved
export function cashReport(book, from, to) {
    const days = {};
    function add(entry, field) {
        if (entry.date < from || entry.date > to) {
            return;
        }
        if (!days[entry.date]) {
            days[entry.date] = { date: entry.date, paid: 0, refunded: 0 };
        }
        days[entry.date][field] += entry.amount;
    }

    for (const order of book.orders) {
        for (const payment of order.payments) {
            add(payment, "paid");
        }
        for (const refund of order.refunds) {
            add(refund, "refunded");
        }
    }
    return Object.keys(days).sort().map((date) => days[date]);
}

export function bestSellers(book, limit) {
    const bySku = new Map();
    for (const order of book.orders) {
        if (order.status === "new" || order.status === "cancelled") {
            continue;
        }
        for (const item of order.items) {
            if (!bySku.has(item.sku)) {
                bySku.set(item.sku, { sku: item.sku, units: 0 });
            }
            bySku.get(item.sku).units += item.quantity - item.returned;
        }
    }
    const list = [...bySku.values()];
    list.sort((a, b) => b.units - a.units);
    return list.slice(0, limit);
}

function csvField(value) {
    let text = String(value);
    // A spreadsheet would run it as a formula
    if (/^[=+@-]/.test(text)) {
        text = `'${text}`;
    }
    if (/[";\r\n]/.test(text)) {
        text = `"${text.replaceAll('"', '""')}"`;
    }
    return text;
}

export function accountingCsv(book, from, to) {
    const rows = ["number;date;name;country;total;paid;refunded"];
    const orders = searchOrders(book, { from: from, to: to });
    for (const order of orders.reverse()) {
        const fields = [
            order.number,
            order.placed,
            order.name,
            order.address.country,
            order.total,
            amountPaid(order),
            amountRefunded(order)
        ];
        rows.push(fields.map(csvField).join(";"));
    }
    return rows.join("\r\n");
}

// The amounts and the country have to stay, for the tax office
export function forgetCustomer(book, email, date) {
    if (!email) {
        return fail("BAD_EMAIL");
    }
    const orders = searchOrders(book, { email: email });
    if (orders.length === 0) {
        return fail("NOT_FOUND");
    }
    for (const order of orders) {
        if (order.status !== "delivered" && order.status !== "cancelled") {
            return fail("OPEN_ORDERS");
        }
    }

    for (const order of orders) {
        order.name = "";
        order.email = "";
        order.address = { country: order.address.country };
        order.notes = [];
        log(order, date, "anonymised");
    }
    return { ok: true, count: orders.length };
}

// Run after every restore from a backup
export function auditBook(book) {
    const problems = [];
    const seen = {};
    for (const order of book.orders) {
        const report = (code) => {
            problems.push({ number: order.number, code: code });
        };
        if (seen[order.number]) {
            report("DUPLICATE_NUMBER");
        }
        seen[order.number] = true;

        let total = order.shipping;
        for (const item of order.items) {
            total += lineTotal(item);
            if (item.shipped > item.quantity) {
                report("OVERSHIPPED");
            }
            if (item.returned > item.shipped) {
                report("OVERRETURNED");
            }
        }
        if (total !== order.total) {
            report("BAD_TOTAL");
        }
        if (amountRefunded(order) > amountPaid(order)) {
            report("OVERREFUNDED");
        }
    }
    return problems;
}
