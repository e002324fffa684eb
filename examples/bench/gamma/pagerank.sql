create table link as select i a, (i * i + k * 48271) % 1000003 * 7919 % $n b from range($n) x(i), range(1, 6) y(k);
create table rank as select i a, 1000000::bigint r from range($n) x(i);
-- 10 times
create or replace table rank as select a, sum(r)::bigint r from (
  select b a, r * 17 // 100 r from rank join link using (a)
  union all select a, 150000 from rank) group by a;
select max(r) from rank
