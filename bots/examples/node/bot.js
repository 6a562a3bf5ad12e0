// A German Whist bot in Node.js, written from proto/gwhist/v1/referee.proto and game.proto.
//
//   gwhist tournament bots/examples/node random
//   gwhist submit bots/examples/node
//   gwhist connect bots/examples/node
const { openStream, read, write } = require("./wire.js");

const suit = (card) => card >> 4;
const rank = (card) => card & 15;

// Takes the trick as cheaply as it can, and otherwise throws its lowest card.
function play({ legal, led, trump }) {
  const cost = (card) => rank(card) + (suit(card) === trump ? 13 : 0);
  const beats = (card) => (suit(card) === suit(led) ? card > led : suit(card) === trump);
  const cheapestFirst = [...legal].sort((a, b) => cost(a) - cost(b));
  return (led && cheapestFirst.find(beats)) || cheapestFirst[0];
}

// Field numbers, from the .proto files.
const Request = { hello: 1, ready: 2, answer: 3 };
const Response = { matchStart: 2, batch: 3, goodbye: 5 };
const View = { trump: 3, legal: 5, led: 6 };
const [KEY_HASH, BATCH_ID, TURNS, CARDS] = [1, 1, 3, 2];

const send = openStream(process.env.GWHIST_SERVER, process.env.GWHIST_TOKEN, (bytes) => {
  const response = read(bytes);
  if (response[Response.matchStart]) {
    const [keyHash] = read(response[Response.matchStart][0])[KEY_HASH];
    send(write({ [Request.ready]: write({ [KEY_HASH]: keyHash }) }));
  } else if (response[Response.batch]) {
    const batch = read(response[Response.batch][0]);
    const cards = batch[TURNS].map(read).map((view) =>
      play({ legal: view[View.legal][0], led: view[View.led]?.[0], trump: view[View.trump][0] }),
    );
    const answer = write({ [BATCH_ID]: batch[BATCH_ID][0], [CARDS]: Buffer.from(cards) });
    send(write({ [Request.answer]: answer }));
  } else if (response[Response.goodbye]) {
    process.exit(0);
  }
});
send(write({ [Request.hello]: write({}) }));
