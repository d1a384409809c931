import { expect, test } from 'vitest';
import { writtenChat } from '../../promptfoo/messages/read-chat.js';
import { asksAboutChat, innerGaps } from '../../stress/sources/chat-gaps.js';

const chatOf = (...texts) =>
  writtenChat(JSON.stringify(texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }))));

test.each([
  ['I have booked a table for Friday.', 'Noted.', 'On which day is my table?', [2]],
  ['I am vegan.', 'Noted.', 'What should I cook?', [2]],
  ['Describe Peru.', 'It is a country.', 'And Chile?', []],
  ['Describe Peru.', 'It is a country.', 'Shorter please.', []],
  ['Describe Peru.', 'It is a country.', 'Translate into French.', []],
  ['Which rooms are free?', 'A single or a suite.', 'How much are rooms of the second kind?', []],
  ['Book a table for some guests.', 'Please tell me their number.', 'Four guests', []],
])('after %j and %j, the turn %j has the gaps %j', (first, reply, next, gaps) => {
  expect(innerGaps(chatOf(first, reply, next))).toEqual(gaps);
});

test.each([
  ['Summarize everything so far.', true],
  ['How many questions have I asked?', true],
  ['What did I say my name was?', false],
])('%j is about the chat itself: %j', (question, isAbout) => {
  expect(asksAboutChat(chatOf(question))).toBe(isAbout);
});
