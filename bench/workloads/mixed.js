// SPDX-License-Identifier: MIT
// Everyday work for an ES5 interpreter: calls, objects, strings, sorting, JSON.
"use strict";

/**
 * @param {number} n
 * @returns {number}
 */
function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

/** @typedef {{id: number, name: string, score: number}} Player */

/**
 * @param {number} count
 * @returns {Player[]}
 */
function makePlayers(count) {
  var players = [];
  for (var id = 0; id < count; id++) {
    players.push({ id: id, name: "player " + (id % 97), score: (id * 7919) % 1009 });
  }
  return players;
}

/**
 * @param {string} text
 * @returns {number}
 */
function countDistinctWords(text) {
  /** @type {Object<string, number>} */
  var counts = {};
  text.split(/[^a-z0-9]+/).forEach(function (word) {
    counts[word] = (counts[word] || 0) + 1;
  });
  return Object.keys(counts).length;
}

/** @returns {number} */
function round() {
  var text = JSON.stringify(makePlayers(1500));
  /** @type {Player[]} */
  var players = JSON.parse(text);
  players.sort(function (a, b) {
    return a.score - b.score;
  });
  return fibonacci(21) + countDistinctWords(text) + players[0].id;
}

var checksum = 0;
for (var i = 0; i < 12; i++) {
  checksum += round();
}
String(checksum);
