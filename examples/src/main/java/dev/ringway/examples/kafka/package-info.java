/** A partitioner for Kafka that moves few keys when a topic grows. */
@NullMarked
package dev.ringway.examples.kafka;

import org.jspecify.annotations.NullMarked;
