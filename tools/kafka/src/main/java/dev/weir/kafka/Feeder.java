package dev.weir.kafka;

import dev.weir.Source;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Moves a topic's records into their sources, always from the partition whose greatest time is least. A backlog is thus
 * read in the order of its times, and alike on every run. A partition with nothing to read is passed over.
 */
final class Feeder {
    private static final long SURVEY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Topic topic;
    private final Broker broker;
    private final Function<String, Source> sources;
    private final InputOptions options;
    private final Binding binding;
    private final boolean follows;
    private final List<Partition> partitions = new ArrayList<>();
    private long surveyedAt;

    Feeder(Topic topic, Broker broker, Function<String, Source> sources, InputOptions options, Binding binding) {
        this.topic = topic;
        this.broker = broker;
        this.sources = sources;
        this.options = options;
        this.binding = binding;
        follows = options.mode() == InputOptions.Mode.FOLLOW;
    }

    void run() {
        // Sources end from the last partition to the first.
        if (sources.apply(KafkaInput.sourceName(topic, 0)).hasEnded()) {
            return;
        }
        try {
            Survey first = broker.survey();
            addPartitions(first);
            surveyedAt = System.nanoTime();
            while (step(first)) {
                if (System.nanoTime() - surveyedAt > SURVEY_NANOS) {
                    lookAround(first);
                }
            }
        } catch (Broker.Stopped stopped) {
            return;
        }
        partitions.forEach(Partition::passOverGap);
        if (options.mode() == InputOptions.Mode.TO_END) {
            for (int i = partitions.size() - 1; i >= 0; i--) {
                partitions.get(i).endSource();
            }
        }
    }

    List<String> missingFields() {
        return partitions.stream()
                .flatMap(partition -> partition.missingFields().stream())
                .distinct()
                .filter(field -> partitions.stream().allMatch(partition -> partition.lacks(field)))
                .toList();
    }

    /** Returns false when all is read. */
    private boolean step(Survey first) {
        List<Partition> starved =
                partitions.stream().filter(Partition::awaitsFetch).toList();
        if (!starved.isEmpty()) {
            fetch(starved, first);
            return true;
        }
        Optional<Partition> chosen =
                partitions.stream().filter(Partition::hasRecords).min(Partition.TURN);
        if (chosen.isPresent()) {
            chosen.get().writeBlock();
        } else if (follows) {
            fetch(partitions, first);
        }
        return chosen.isPresent() || follows;
    }

    private void fetch(List<Partition> wanted, Survey first) {
        ConsumerRecords<byte[], byte[]> records =
                broker.poll(wanted.stream().map(partition -> partition.id).toList());
        for (Partition partition : wanted) {
            TopicPartition id = partition.id;
            partition.receive(
                    records.records(id), broker.position(id), follows ? Long.MAX_VALUE : first.end(id.partition()));
        }
    }

    private void lookAround(Survey first) {
        partitions.forEach(Partition::passOverGap);
        Survey survey = broker.survey();
        if (!survey.topicId.equals(first.topicId)) {
            throw Partition.madeAnew(topic.toString());
        }
        if (follows) {
            // A broker that is catching up may not know the newest partitions yet.
            partitions.stream()
                    .limit(survey.partitions())
                    .forEach(each -> each.extendTo(survey.end(each.id.partition())));
            addPartitions(survey);
        }
        surveyedAt = System.nanoTime();
    }

    private void addPartitions(Survey survey) {
        List<Integer> empty = new ArrayList<>();
        for (int number = partitions.size(); number < survey.partitions(); number++) {
            Source source = sources.apply(KafkaInput.sourceName(topic, number));
            Partition partition =
                    new Partition(new TopicPartition(topic.name, number), source, survey, options, binding);
            partitions.add(partition);
            broker.assign(partitions.stream().map(each -> each.id).toList(), number, partition.next());
            if (source.greatestTime().isEmpty() && survey.first(number) == survey.end(number)) {
                empty.add(number);
            }
        }
        if (!empty.isEmpty() && options.mode() != InputOptions.Mode.TO_END) {
            options.onWarning()
                    .accept("the partitions " + empty + " of " + topic + " are empty. No window closes until"
                            + " each has had an event, unless an idle timeout (--idle) is set");
        }
    }
}
