// Writes a zip, with no compression. It needs neither Python nor the network, so that work can be
// rescued whatever else has failed.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});
const NAME_IS_UTF_8 = 0x800;

export function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) crc = CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

// Returns a Blob. Each of `members` has a `path`, its `bytes`, and the `date` of its last change.
export function zipped(members) {
  const [body, index] = [[], []];
  let offset = 0;
  for (const { path, bytes, date } of members) {
    const name = new TextEncoder().encode(path);
    const size = long(bytes.length);
    const facts = [short(20, NAME_IS_UTF_8, 0), dosTime(date), long(crc32(bytes)), size, size];
    const header = [...facts, short(name.length, 0)].flat();
    const local = Uint8Array.from([...long(0x04034b50), ...header, ...name]);
    const central = [long(0x02014b50), short(20), header, short(0, 0, 0), long(0), long(offset)];
    body.push(local, bytes);
    index.push(Uint8Array.from([...central.flat(), ...name]));
    offset += local.length + bytes.length;
  }
  const counts = short(0, 0, members.length, members.length);
  const end = [long(0x06054b50), counts, long(new Blob(index).size), long(offset), short(0)];
  return new Blob([...body, ...index, Uint8Array.from(end.flat())], { type: "application/zip" });
}

const short = (...values) => values.flatMap((value) => [value & 0xff, (value >>> 8) & 0xff]);
const long = (value) => short(value, value >>> 16);

function dosTime(date) {
  const year = Math.max(0, date.getFullYear() - 1980);
  const time = (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
  return short(time, (year << 9) | ((date.getMonth() + 1) << 5) | date.getDate());
}
