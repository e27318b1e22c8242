package dev.weir.cli.internal.generate;

import java.util.Arrays;
import java.util.SplittableRandom;

/** A kind of made-up event: the cells that follow its time. */
sealed interface Feed {
    /** The names of those cells. */
    String header();

    void next(SplittableRandom random, CsvBuffer line);

    /** Where an event falls in its share of the time, from 0 to 1, given a random number in that range. */
    default double place(double drawn) {
        return drawn;
    }

    /** One of {@code count} keys, the first ones more often, as in real traffic. */
    private static int popular(SplittableRandom random, int count) {
        return Math.min(random.nextInt(count), random.nextInt(count));
    }

    /**
     * Deals at prices that walk at random. Trades and quotes show the same deals, so one seed gives a matching pair.
     */
    abstract sealed class Market implements Feed {
        private static final String[] SYMBOLS = {"ALDER", "BIRCH", "CEDAR", "ELM", "HAZEL", "LARCH", "OAK", "ROWAN"};

        private final long[] cents;

        Market(int symbols, SplittableRandom random) {
            cents = new long[symbols];
            Arrays.setAll(cents, symbol -> 2_000 + random.nextInt(40_000));
        }

        @Override
        public void next(SplittableRandom random, CsvBuffer line) {
            int symbol = popular(random, cents.length);
            cents[symbol] = Math.max(1, cents[symbol] + random.nextInt(7) - 3);
            CsvBuffer named = symbol < SYMBOLS.length ? line.text(SYMBOLS[symbol]) : line.name("S", symbol);
            deal(named, cents[symbol], 1 + popular(random, 500), random.nextBoolean());
        }

        abstract void deal(CsvBuffer line, long price, int quantity, boolean isBuy);
    }

    final class Trades extends Market {
        private long id;

        Trades(int symbols, SplittableRandom random) {
            super(symbols, random);
        }

        @Override
        public String header() {
            return "symbol,price,quantity,side,id";
        }

        @Override
        void deal(CsvBuffer line, long price, int quantity, boolean isBuy) {
            line.hundredths(price)
                    .integer(quantity)
                    .text(isBuy ? "buy" : "sell")
                    .integer(++id);
        }
    }

    /**
     * The quote before each trade. A buyer pays the ask and a seller gets the bid, and large trades meet wide spreads.
     */
    final class Quotes extends Market {
        Quotes(int symbols, SplittableRandom random) {
            super(symbols, random);
        }

        @Override
        public String header() {
            return "symbol,bid,ask";
        }

        @Override
        public double place(double drawn) {
            return drawn / 2;
        }

        @Override
        void deal(CsvBuffer line, long price, int quantity, boolean isBuy) {
            int spread = 1 + quantity / 100;
            line.hundredths(isBuy ? Math.max(0, price - spread) : price).hundredths(isBuy ? price : price + spread);
        }
    }

    /** Readings from hosts: a load that drifts, a latency with a long tail, and a counter that a failure resets. */
    final class Telemetry implements Feed {
        private static final String[] REGIONS = {"north", "south", "east", "west"};

        private final int[] load;
        private final long[] requests;

        Telemetry(int hosts, SplittableRandom random) {
            load = new int[hosts];
            requests = new long[hosts];
            Arrays.setAll(load, host -> 1_000 + random.nextInt(6_000));
        }

        @Override
        public String header() {
            return "host,region,cpu,latency_ms,status,requests";
        }

        @Override
        public void next(SplittableRandom random, CsvBuffer line) {
            int host = random.nextInt(load.length);
            load[host] = Math.max(0, Math.min(10_000, load[host] + random.nextInt(201) - 100));
            line.name("host-", host)
                    .text(REGIONS[host % REGIONS.length])
                    .hundredths(load[host])
                    .hundredths(200 + load[host] / 10 + 1_000_000 / (10 + random.nextInt(2_000)));
            boolean failed = random.nextInt(100) == 0;
            requests[host] = (failed ? 0 : requests[host]) + load[host] / 100;
            line.integer(failed ? 500 : 200).integer(requests[host]);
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
