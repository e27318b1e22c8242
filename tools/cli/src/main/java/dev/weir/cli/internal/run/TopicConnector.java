package dev.weir.cli.internal.run;

import dev.weir.formats.read.InputOptions;

/** Opens {@code kafka://...} as an input. It is loaded only when a command names one. */
public interface TopicConnector {
    RemoteFeed open(String url, KafkaOption kafka, InputOptions options);
}
