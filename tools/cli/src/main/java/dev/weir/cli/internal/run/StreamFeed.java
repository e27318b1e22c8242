package dev.weir.cli.internal.run;

import dev.weir.formats.read.Columns;
import dev.weir.formats.read.Inputs;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The open inputs of one stream.
 *
 * @param files its files, directories, pipes and {@code rate:N}, which may be none
 */
record StreamFeed(Declaration declared, List<TopicFeed> topics, Inputs files) {
    String name() {
        return declared.name();
    }

    List<String> sourceNames() {
        return Stream.concat(topics.stream().map(TopicFeed::sourceName), files.sourceNames().stream())
                .toList();
    }

    /** A topic is waited for whatever the patience. */
    Header header(Duration patience) {
        List<Columns> columns = new ArrayList<>();
        topics.forEach(topic -> columns.addAll(topic.columns()));
        columns.addAll(files.columns(patience));
        return Header.of(declared, columns);
    }

    boolean hasOnlyFiles() {
        return topics.isEmpty() && areFiles();
    }

    /** Whether all that is no topic lies on disk. */
    boolean areFiles() {
        return declared.inputs().stream()
                .filter(input -> !Connectors.isTopic(input))
                .map(Declaration::path)
                .allMatch(path -> Files.isRegularFile(path) || Files.isDirectory(path));
    }

    /** After the feed: the fields that no record of any input had. */
    List<String> missingFields() {
        List<List<String>> each =
                new ArrayList<>(topics.stream().map(TopicFeed::missingFields).toList());
        if (!files.sourceNames().isEmpty()) {
            each.add(files.missingFields());
        }
        return each.get(0).stream()
                .filter(field -> each.stream().allMatch(missing -> missing.contains(field)))
                .toList();
    }
}
