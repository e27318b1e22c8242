package dev.weir.cli.internal.run;

import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.Inputs;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The open inputs of one stream.
 *
 * @param files its files, directories, pipes and {@code rate:N}, which may be none
 */
record StreamFeed(Declaration declared, List<RemoteFeed> remotes, Inputs files) {
    String name() {
        return declared.name();
    }

    List<String> sourceNames() {
        return Stream.concat(remotes.stream().map(RemoteFeed::sourceName), files.sourceNames().stream())
                .toList();
    }

    /** Waits up to {@code timeout} for the columns of files and pipes. The wait for a topic's columns has no limit. */
    Header header(Duration timeout) {
        List<Columns> columns = new ArrayList<>();
        remotes.forEach(topic -> columns.addAll(topic.columns()));
        columns.addAll(files.columns(timeout));
        return Header.of(declared, columns);
    }

    /** The union of its files' columns, taking a directory's from its newest file. It opens the files anew to look. */
    Header newestHeader(InputOptions options) {
        try (Inputs newest = Inputs.open(
                declared.inputs().stream().flatMap(StreamFeed::lastFile).toList(), options)) {
            return newest.columns().stream()
                    .map(columns -> Header.of(declared, List.of(columns)))
                    .reduce(Header::plus)
                    .orElse(Header.of(declared, List.of()));
        }
    }

    private static Stream<String> lastFile(String input) {
        File[] files = new File(input).listFiles(file -> file.isFile() && !file.isHidden() && file.length() > 0);
        return files == null
                ? Stream.of(input)
                : Stream.of(files)
                        .max(Comparator.comparingLong(File::lastModified).thenComparing(File::getName))
                        .map(File::getPath)
                        .stream();
    }

    boolean hasOnlyFiles() {
        return remotes.isEmpty() && areFiles();
    }

    /** Whether all that is not on the network lies on disk. */
    boolean areFiles() {
        return declared.inputs().stream()
                .filter(input -> !Connectors.isRemote(input))
                .map(Declaration::path)
                .allMatch(path -> Files.isRegularFile(path) || Files.isDirectory(path));
    }

    /** After the feed: the fields that no record of any input had. */
    List<String> missingFields() {
        List<List<String>> each =
                new ArrayList<>(remotes.stream().map(RemoteFeed::missingFields).toList());
        if (!files.sourceNames().isEmpty()) {
            each.add(files.missingFields());
        }
        return each.get(0).stream()
                .filter(field -> each.stream().allMatch(missing -> missing.contains(field)))
                .toList();
    }
}
