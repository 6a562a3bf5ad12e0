// Just enough gRPC and protobuf, so that the example needs no `npm install`.
// A larger bot would use @grpc/grpc-js, and submit its node_modules folder too.
const http2 = require("node:http2");
const net = require("node:net");

// Returns { fieldNumber: [value, ...] }, where a value is a number or a Buffer.
function read(bytes) {
  const fields = {};
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  const take = (length) => bytes.subarray(at, (at += length));
  while (at < bytes.length) {
    const tag = varint();
    const byWireType = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) };
    (fields[tag >> 3] ??= []).push(byWireType[tag & 7]());
  }
  return fields;
}

// Takes { fieldNumber: value }.
function write(fields) {
  const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);
  const encode = ([field, value]) =>
    typeof value === "number"
      ? [...varint(field << 3), ...varint(value)]
      : [...varint((field << 3) | 2), ...varint(value.length), ...value];
  return Buffer.from(Object.entries(fields).flatMap(encode));
}

// Opens the Play stream and returns a function that sends one message.
// gRPC frames each message with a zero byte and a four-byte length.
function openStream(address, token, onMessage) {
  const session = address.startsWith("unix:")
    ? http2.connect("http://referee", { createConnection: () => net.connect(address.slice(5)) })
    : http2.connect(`http://${address}`);
  const stream = session.request({
    ":method": "POST",
    ":path": "/gwhist.v1.RefereeService/Play",
    "content-type": "application/grpc",
    te: "trailers",
    authorization: `Bearer ${token}`,
  });
  let pending = Buffer.alloc(0);
  stream.on("data", (data) => {
    pending = Buffer.concat([pending, data]);
    while (pending.length >= 5 && pending.length >= 5 + pending.readUInt32BE(1)) {
      const end = 5 + pending.readUInt32BE(1);
      onMessage(pending.subarray(5, end));
      pending = pending.subarray(end);
    }
  });
  stream.on("close", () => session.close());
  return (message) => {
    const header = Buffer.alloc(5);
    header.writeUInt32BE(message.length, 1);
    stream.write(Buffer.concat([header, message]));
  };
}

module.exports = { openStream, read, write };
