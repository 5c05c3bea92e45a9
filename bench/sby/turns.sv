// A round-robin arbiter. A client that keeps asking is served within N cycles.
module turns #(parameter N = 8) (input clk, input [N-1:0] request, output [N-1:0] grant);
  reg [N-1:0] first = 1;
  wire [2*N-1:0] twice = {request, request}, chosen = twice & ~(twice - first);
  assign grant = chosen[N-1:0] | chosen[2*N-1:N];
  always @(posedge clk) if (grant != 0) first <= {grant[N-2:0], grant[N-1]};

  (* anyconst *) reg [$clog2(N)-1:0] client;
  reg [7:0] waited = 0;
  always @(posedge clk) waited <= request[client] && !grant[client] ? waited + 1 : 0;
  always @* begin
    assert (first != 0 && (first & first - 1) == 0);
    assert ((grant & grant - 1) == 0 && (grant & ~request) == 0);
    assert (waited < N);
    cover (waited == N - 1);
  end
endmodule
