package dev.ringway.proxy.versus;

import java.util.function.UnaryOperator;

/** A request as it is sent, and what it does to its key if it takes effect. */
record Write(String key, String request, UnaryOperator<Value> effect) {}
