<primes>{
  for $n in 2 to 2000
  where every $d in 2 to $n - 1 satisfies $n mod $d ne 0
  group by $digit := $n mod 10
  order by $digit
  return <ending in="{format-integer($digit, 'w')}" count="{count($n)}" mean="{round(avg($n), 2)}"/>
}</primes>
