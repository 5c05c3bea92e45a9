// Processor 1 reads the line and writes to it. Then processor 0 takes it over.
`timescale 1ns/1ps
module bus_tb;
  reg clk = 0, rst = 1, request = 0, requester = 0, requestOwn = 0, store1 = 0;
  bus dut (
    .clk(clk), .rst(rst),
    .request(request), .requester(requester), .requestOwn(requestOwn),
    .store0(1'b0), .storeData0(8'h00),
    .store1(store1), .storeData1(8'h5a));
  always #5 clk = !clk;

  task transaction(input who, input own);
    begin
      {request, requester, requestOwn} = {1'b1, who, own};
      @(negedge clk) request = 0;
      repeat (19) @(negedge clk);
    end
  endtask

  initial begin
    @(negedge clk) rst = 0;
    transaction(1, 0);
    store1 = 1;
    @(negedge clk) store1 = 0;
    transaction(0, 1);
    repeat (2) @(negedge clk);
    $finish;
  end
endmodule
