create table edge as
  select i a, i + 1 + (i * i + k * k * 48271) % 1000003 % 100 b from range($n) x(i), range(1, 11) y(k);
select count(*) from edge ab join edge bc on ab.b = bc.a join edge ac on ac.a = ab.a and ac.b = bc.b
