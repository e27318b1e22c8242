-- The queries that Flink spells differently. It gets the same bounds on its joins, and so its interval join.

-- q5
SELECT auction, bids FROM (
  SELECT *, max(bids) OVER (ORDER BY window_time RANGE BETWEEN INTERVAL '0.001' SECOND PRECEDING AND CURRENT ROW) AS most FROM (
    SELECT auction, window_time, count(*) AS bids FROM TABLE(HOP(TABLE bid, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
    GROUP BY auction, window_start, window_end, window_time))
WHERE bids = most;

-- q7
SELECT b.auction, b.price, b.bidder, CAST(b.ts AS TIMESTAMP_LTZ(3)), b.extra
FROM bid b JOIN (
  SELECT window_time, max(price) AS highest FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '10' SECOND))
  GROUP BY window_start, window_end, window_time) m
  ON b.price = m.highest AND b.ts BETWEEN m.window_time - INTERVAL '9.999' SECOND AND m.window_time + INTERVAL '0.001' SECOND;

-- q8
SELECT p.id, p.name, p.window_start
FROM (SELECT id, name, window_start, window_end FROM TABLE(TUMBLE(TABLE person, DESCRIPTOR(ts), INTERVAL '10' SECOND))
  GROUP BY id, name, window_start, window_end) p
JOIN (SELECT seller, window_start, window_end FROM TABLE(TUMBLE(TABLE auction, DESCRIPTOR(ts), INTERVAL '10' SECOND))
  GROUP BY seller, window_start, window_end) a
  ON p.id = a.seller AND p.window_start = a.window_start AND p.window_end = a.window_end;

-- q9
SELECT id, item, description, initial_bid, reserve, began, expires, seller, category, extra, price, bid_at, bidder, bid_extra FROM (
  SELECT *, row_number() OVER (PARTITION BY id ORDER BY price DESC, bid_at) AS place FROM (
    SELECT a.id, a.item, a.description, a.initial_bid, a.reserve, CAST(a.ts AS TIMESTAMP(3)) AS began, a.expires, a.seller, a.category,
      a.extra, b.price, CAST(b.ts AS TIMESTAMP(3)) AS bid_at, b.bidder, b.extra AS bid_extra
    FROM auction a JOIN bid b ON a.id = b.auction AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND AND CAST(b.ts AS TIMESTAMP(3)) <= a.expires))
WHERE place <= 1;

-- q4
SELECT category, avg(winning) FROM (
  SELECT a.category, max(b.price) AS winning
  FROM auction a JOIN bid b ON a.id = b.auction AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND AND CAST(b.ts AS TIMESTAMP(3)) <= a.expires
  GROUP BY a.id, a.category)
GROUP BY category;

-- q10
SELECT auction, bidder, price, ts, extra, date_format(ts, 'yyyy-MM-dd'), date_format(ts, 'HH:mm') FROM bid;

-- q11
SELECT bidder, count(*), window_start, window_end
FROM TABLE(SESSION(TABLE bid PARTITION BY bidder, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY bidder, window_start, window_end;

-- q12
SELECT bidder, count(*) FROM TABLE(TUMBLE(TABLE bid_by_clock, DESCRIPTOR(clock), INTERVAL '10' SECOND))
GROUP BY bidder, window_start, window_end;

-- q13 A function over an array is the least that a lookup can cost.
SELECT auction, bidder, price, ts, side_label(auction % 10000) FROM bid;

-- q14
SELECT auction, bidder, 0.908 * price,
  CASE WHEN extract(hour FROM ts) BETWEEN 8 AND 18 THEN 'dayTime'
    WHEN extract(hour FROM ts) <= 6 OR extract(hour FROM ts) >= 20 THEN 'nightTime' ELSE 'otherTime' END,
  ts, extra, count_c(extra)
FROM bid WHERE 0.908 * price > 1000000 AND 0.908 * price < 50000000;

-- q15
SELECT count(*),
  count(*) FILTER (WHERE price < 10000),
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(*) FILTER (WHERE price >= 1000000),
  count(DISTINCT bidder),
  count(DISTINCT bidder) FILTER (WHERE price < 10000),
  count(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT bidder) FILTER (WHERE price >= 1000000),
  count(DISTINCT auction),
  count(DISTINCT auction) FILTER (WHERE price < 10000),
  count(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT auction) FILTER (WHERE price >= 1000000),
  floor(ts TO DAY)
FROM bid GROUP BY floor(ts TO DAY);

-- q16
SELECT count(*),
  count(*) FILTER (WHERE price < 10000),
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(*) FILTER (WHERE price >= 1000000),
  count(DISTINCT bidder),
  count(DISTINCT bidder) FILTER (WHERE price < 10000),
  count(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT bidder) FILTER (WHERE price >= 1000000),
  count(DISTINCT auction),
  count(DISTINCT auction) FILTER (WHERE price < 10000),
  count(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(DISTINCT auction) FILTER (WHERE price >= 1000000),
  max(date_format(ts, 'HH:mm')), channel, floor(ts TO DAY)
FROM bid GROUP BY channel, floor(ts TO DAY);

-- q17
SELECT auction, floor(ts TO DAY), count(*),
  count(*) FILTER (WHERE price < 10000),
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000),
  count(*) FILTER (WHERE price >= 1000000),
  min(price), max(price), avg(price), sum(price)
FROM bid GROUP BY auction, floor(ts TO DAY);

-- q18
SELECT auction, bidder, price, channel, url, ts, extra
FROM (SELECT *, row_number() OVER (PARTITION BY bidder, auction ORDER BY ts DESC) AS place FROM bid) WHERE place <= 1;

-- q20
SELECT b.auction, b.bidder, b.price, b.channel, b.url, b.ts, b.extra,
  a.item, a.description, a.initial_bid, a.reserve, CAST(a.ts AS TIMESTAMP(3)), a.expires, a.seller, a.category, a.extra
FROM bid b JOIN auction a ON b.auction = a.id AND b.ts BETWEEN a.ts - INTERVAL '1' SECOND AND a.ts + INTERVAL '1' SECOND
WHERE a.category = 10;

-- q21
SELECT auction, bidder, price, channel,
  CASE WHEN lower(channel) = 'apple' THEN '0' WHEN lower(channel) = 'google' THEN '1' WHEN lower(channel) = 'facebook' THEN '2'
    WHEN lower(channel) = 'baidu' THEN '3' ELSE regexp_extract(url, '(&|^)channel_id=([^&]*)', 2) END
FROM bid WHERE regexp_extract(url, '(&|^)channel_id=([^&]*)', 2) IS NOT NULL OR lower(channel) IN ('apple', 'google', 'facebook', 'baidu');

-- q22
SELECT auction, bidder, price, channel, split_index(url, '/', 3), split_index(url, '/', 4), split_index(url, '/', 5) FROM bid;
