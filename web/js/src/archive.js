// A table file: safetensors, perhaps gzipped. docs/formats.md describes it.

const TENSOR_TYPES = {
  I8: Int8Array, U8: Uint8Array, U16: Uint16Array, F16: Uint16Array, U32: Uint32Array, I32: Int32Array, I64: BigInt64Array, F64: Float64Array,
};
const MOST_PACKING = 1032; // gzip cannot do better

/** Its header, and its tensors by name. They are views of one buffer. */
export async function readArchive(source) {
  const given = await bytesOf(source);
  const isPacked = given[0] === 0x1f && given[1] === 0x8b;
  if (isPacked && !globalThis.DecompressionStream) {
    throw new Error("this browser has no DecompressionStream, so it cannot unpack a .gz table: update it, or serve the table unpacked");
  }
  try {
    const bytes = isPacked ? await unpacked(given) : given.byteOffset % 8 ? new Uint8Array(given) : given;
    const start = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
    const { __metadata__: { bluffkit: text }, ...layout } = JSON.parse(new TextDecoder().decode(bytes.subarray(8, start)));
    const tensors = {};
    for (const [name, { dtype, data_offsets: [first, end] }] of Object.entries(layout)) {
      if (start + end > bytes.length) throw new Error("it is cut short");
      const Type = TENSOR_TYPES[dtype] ?? Uint8Array;
      tensors[name] = new Type(bytes.buffer, bytes.byteOffset + start + first, (end - first) / Type.BYTES_PER_ELEMENT);
    }
    if (!isPacked) await checkDigest(text, tensors); // gzip has a checksum of its own
    return [JSON.parse(text), tensors];
  } catch (cause) {
    throw new Error("this file is damaged, or is not a bluffkit table; an export in JSON is for loadTable", { cause });
  }
}

async function bytesOf(source) {
  if (source?.ok === false) throw new Error(`${source.url} could not be fetched: status ${source.status}`);
  const data = source?.arrayBuffer ? await source.arrayBuffer() : source;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data?.byteLength === undefined) throw new TypeError("give a table file's bytes, a Blob or a Response");
  return new Uint8Array(data);
}

/** Into a buffer of the size that its last four bytes state, so that nothing is held twice. */
async function unpacked(packed) {
  const size = new DataView(packed.buffer, packed.byteOffset).getUint32(packed.length - 4, true);
  const bytes = new Uint8Array(Math.min(size, MOST_PACKING * packed.length));
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let filled = 0, chunk; !(chunk = await reader.read()).done; filled += chunk.value.length) {
    bytes.set(chunk.value, filled);
  }
  return bytes;
}

async function checkDigest(header, { sha256, ...tensors }) {
  if (!globalThis.crypto?.subtle) return; // a page on plain HTTP has none
  const parts = Object.keys(tensors).sort().flatMap((name) => [name, tensors[name]]);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await new Blob([header, ...parts]).arrayBuffer()));
  if (digest.some((byte, index) => byte !== sha256[index])) throw new Error("its checksum does not match");
}
