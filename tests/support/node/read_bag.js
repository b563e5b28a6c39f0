// Prints a bag as JSON, read with MCAP's own reader: read_bag.js indexed|stream FILE
/* eslint-env node, es2020 */
const assert = require("assert");
const fs = require("fs");
const { McapIndexedReader, McapStreamReader } = require("@mcap/core");
const { parse } = require("@foxglove/rosmsg");
const { ros2humble, ros2jazzy } = require("@foxglove/rosmsg-msgs-common");
const { MessageReader, MessageWriter } = require("@foxglove/rosmsg2-serialization");
const { decompress } = require("fzstd");

const bytes = fs.readFileSync(process.argv[3]);
const options = { decompressHandlers: { zstd: (packed) => decompress(packed) }, validateCrcs: true };

// A type and all within it, as a ROS 2 release defines them.
function official(release, name, found = []) {
  const definition = release[name.replace("/msg/", "/")];
  if (!found.includes(definition)) found.push(definition);
  for (const field of definition.definitions) if (field.isComplex) official(release, field.type, found);
  return found;
}

const readers = new Map();

// The bag's own schema must read it as ROS 2's definitions do, and those must write the same bytes.
function decode(schema, channel, record) {
  if (!readers.has(schema.name)) {
    const own = parse(Buffer.from(schema.data).toString(), { ros2: true });
    const known = [ros2humble, ros2jazzy].map((release) => official(release, schema.name));
    readers.set(schema.name, [new MessageWriter(known[1]), [own, ...known].map((types) => new MessageReader(types))]);
  }
  const [writer, all] = readers.get(schema.name);
  const [message, ...others] = all.map((reader) => reader.readMessage(record.data));
  for (const other of others) assert.deepStrictEqual(other, message);
  assert(Buffer.from(writer.writeMessage(message)).equals(record.data));
  return { topic: channel.topic, type: schema.name, time: Number(record.logTime) / 1e9, message };
}

async function readIndexed() {
  const readable = {
    size: async () => BigInt(bytes.length),
    read: async (offset, size) => bytes.subarray(Number(offset), Number(offset + size)),
  };
  const reader = await McapIndexedReader.Initialize({ readable, ...options });
  const messages = [];
  for await (const record of reader.readMessages({ validateCrcs: true })) {
    const channel = reader.channelsById.get(record.channelId);
    messages.push(decode(reader.schemasById.get(channel.schemaId), channel, record));
  }
  assert.strictEqual(Number(reader.statistics.messageCount), messages.length);
  return { profile: reader.header.profile, chunks: reader.chunkIndexes.length, messages };
}

async function readStream() {
  const reader = new McapStreamReader(options);
  const known = { Schema: {}, Channel: {} };
  const messages = [];
  reader.append(bytes);
  for (let record; (record = reader.nextRecord()); ) {
    if (record.type in known) known[record.type][record.id] = record;
    if (record.type !== "Message") continue;
    const channel = known.Channel[record.channelId];
    messages.push(decode(known.Schema[channel.schemaId], channel, record));
  }
  return { is_whole: reader.done(), messages };
}

const plain = (_, value) => (ArrayBuffer.isView(value) ? Array.from(value) : value);
(process.argv[2] === "indexed" ? readIndexed() : readStream()).then((bag) => console.log(JSON.stringify(bag, plain)));
