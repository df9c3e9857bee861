// The entry point of lessons, questions and mock tests.

import "./answering.js";
import "./exhibit.js";
import "./test-clock.js";
