package dev.weir.cli.internal.generate;

import java.util.Arrays;
import java.util.SplittableRandom;

/** A kind of made-up event: the cells that follow its time. */
sealed interface Feed {
    /** The names of those cells. */
    String header();

    void next(SplittableRandom random, CsvBuffer line);

    /** One of {@code count} keys, the first ones more often, as in real traffic. */
    private static int popular(SplittableRandom random, int count) {
        return Math.min(random.nextInt(count), random.nextInt(count));
    }

    /** Trades whose prices walk at random. */
    final class Trades implements Feed {
        private static final String[] SYMBOLS = {"ALDER", "BIRCH", "CEDAR", "ELM", "HAZEL", "LARCH", "OAK", "ROWAN"};

        private final long[] cents;
        private long id;

        Trades(int symbols, SplittableRandom random) {
            cents = new long[symbols];
            Arrays.setAll(cents, symbol -> 2_000 + random.nextInt(40_000));
        }

        @Override
        public String header() {
            return "symbol,price,quantity,side,id";
        }

        @Override
        public void next(SplittableRandom random, CsvBuffer line) {
            int symbol = popular(random, cents.length);
            cents[symbol] = Math.max(1, cents[symbol] + random.nextInt(7) - 3);
            (symbol < SYMBOLS.length ? line.text(SYMBOLS[symbol]) : line.name("S", symbol))
                    .hundredths(cents[symbol])
                    .integer(1 + popular(random, 500))
                    .text(random.nextBoolean() ? "buy" : "sell")
                    .integer(++id);
        }
    }

    /** Readings from hosts: a load that drifts, and a latency with a long tail. */
    final class Telemetry implements Feed {
        private static final String[] REGIONS = {"north", "south", "east", "west"};

        private final int[] load;

        Telemetry(int hosts, SplittableRandom random) {
            load = new int[hosts];
            Arrays.setAll(load, host -> 1_000 + random.nextInt(6_000));
        }

        @Override
        public String header() {
            return "host,region,cpu,latency_ms,status";
        }

        @Override
        public void next(SplittableRandom random, CsvBuffer line) {
            int host = random.nextInt(load.length);
            load[host] = Math.max(0, Math.min(10_000, load[host] + random.nextInt(201) - 100));
            line.name("host-", host)
                    .text(REGIONS[host % REGIONS.length])
                    .hundredths(load[host])
                    .hundredths(200 + load[host] / 10 + 1_000_000 / (10 + random.nextInt(2_000)))
                    .integer(random.nextInt(100) == 0 ? 500 : 200);
        }
    }

    /** Views of videos, by viewers who come back. */
    record Views(int videos) implements Feed {
        private static final int VIEWERS = 100_000;
        private static final String[] COUNTRIES = {"US", "IN", "BR", "DE", "JP", "NG", "GB"};

        @Override
        public String header() {
            return "viewer,video,country,seconds";
        }

        @Override
        public void next(SplittableRandom random, CsvBuffer line) {
            int viewer = popular(random, VIEWERS);
            line.name("viewer-", viewer)
                    .name("video-", popular(random, videos))
                    .text(COUNTRIES[viewer % COUNTRIES.length])
                    .integer(1 + popular(random, 600));
        }
    }
}
