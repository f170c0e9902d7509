package io.tapscope.registry.node;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.tuple.TupleBatch;

/** What the run-time system gives to one instance of a node. */
public record NodeContext(Allocator allocator, NodeCounters counters, Receiver<TupleBatch> output) {}
