; about: memmove copes with overlap between global memory and its device-only and host-only parts
; launch: memmove_parts global=1
; arg: buffer u8 = 1 2 3 4 5 6 7 8 -> 1 1 2 3 4 5 6 7
; arg: buffer u8 = 1 2 3 4 5 6 7 8 -> 1 2 1 2 3 4 5 6
; arg: buffer u8 = 1 2 3 4 5 6 7 8 -> 2 3 4 5 6 7 8 8
target triple = "spir64-unknown-unknown"

define spir_kernel void @memmove_parts(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
entry:
  %a.device = addrspacecast ptr addrspace(1) %a to ptr addrspace(5)
  %a.1 = getelementptr i8, ptr addrspace(1) %a, i64 1
  call void @llvm.memmove.p1.p5.i64(ptr addrspace(1) %a.1, ptr addrspace(5) %a.device, i64 7, i1 false)
  %b.device = addrspacecast ptr addrspace(1) %b to ptr addrspace(5)
  %b.host = addrspacecast ptr addrspace(1) %b to ptr addrspace(6)
  %b.2 = getelementptr i8, ptr addrspace(6) %b.host, i64 2
  call void @llvm.memmove.p6.p5.i64(ptr addrspace(6) %b.2, ptr addrspace(5) %b.device, i64 6, i1 false)
  %c.host = addrspacecast ptr addrspace(1) %c to ptr addrspace(6)
  %c.1 = getelementptr i8, ptr addrspace(1) %c, i64 1
  call void @llvm.memmove.p6.p1.i64(ptr addrspace(6) %c.host, ptr addrspace(1) %c.1, i64 7, i1 false)
  ret void
}

declare void @llvm.memmove.p1.p5.i64(ptr addrspace(1), ptr addrspace(5), i64, i1)
declare void @llvm.memmove.p6.p5.i64(ptr addrspace(6), ptr addrspace(5), i64, i1)
declare void @llvm.memmove.p6.p1.i64(ptr addrspace(6), ptr addrspace(1), i64, i1)
